import type { CandidateEntry, Change } from '@bloom/contracts';
import { oneLine } from '@bloom/git';
import { Arrivals } from '../../blame/arrivals.ts';
import type { Repository } from '../../repository/repository.ts';
import { holdsWork } from '../../repository/squashes.ts';
import { changesIn } from '../../repository/trees.ts';

/** A change is looked for again only after a crash, so it cannot be far back. */
const COMMITS_SEARCHED = 5000;

/** The value of one trailer in the first-parent commits that `args` select, newest first. */
export async function readTrailers(repository: Repository, key: string, args: string[]) {
  const format = `--format=%H %(trailers:key=${key},valueonly,unfold,separator=%x2C)`;
  const log = await repository.git([
    'rev-list',
    '--first-parent',
    '--no-commit-header',
    format,
    ...args,
  ]);
  return log.split('\n').map((line) => {
    const [commit = '', ...words] = line.split(' ');
    return { commit, value: words.join(' ') };
  });
}

/** The commit that landed the change with this id. */
async function landingOf(repository: Repository, head: string, id: string) {
  const found = await readTrailers(repository, 'Bloom-Change', [`-${COMMITS_SEARCHED}`, head]);
  return found.findLast(({ value }) => value === oneLine(id))?.commit;
}

/** What merged `work` under no id or another: a person did, or Bloom before it was restored. */
async function mergeOf(repository: Repository, head: string, work: string) {
  const last = (await Arrivals.read(repository, head, [work])).routeOf(work).at(-1);
  return last === work ? undefined : last;
}

export async function findLanded(
  repository: Repository,
  { id, content }: Change,
  head: string,
): Promise<CandidateEntry | null> {
  // Anyone can write a trailer, so work has landed only if the target holds it.
  if (content.kind === 'work' && !(await holdsWork(repository, head, content.head))) return null;
  const commit = await landingOf(repository, head, id);
  if (content.kind === 'work') {
    const landing = commit ?? (await mergeOf(repository, head, content.head));
    return { outcome: 'landed', change: id, commit: landing ?? head };
  }
  if (commit === undefined) return null;
  if (content.kind !== 'document') return { outcome: 'landed', change: id, commit };
  const [written] = await changesIn(repository, commit);
  return { outcome: 'landed', change: id, commit, path: written?.path ?? content.path };
}
