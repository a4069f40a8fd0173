// A squash has one parent, so git cannot tell that it holds its work. Merging more of that work
// would then conflict with itself, or bring back what was reverted. So each squash gets a
// replacement (see git-replace) with the work as a second parent, which only Bloom's git reads.
import { CommitId } from '@bloom/contracts';
import type { GitOptions } from '@bloom/git';
import { isJustUnder } from './ancestry.ts';
import { writeScratchCommit } from './commits.ts';
import { ownRefs } from './own-refs.ts';
import type { Repository } from './repository.ts';
import { asSuccessorOf } from './rewrites.ts';

const MOST_SQUASHES = 2000;

/** Makes a command see each squash that has been noted as the merge that it stands for. */
export const THROUGH_SQUASHES = {
  env: { GIT_NO_REPLACE_OBJECTS: undefined, GIT_REPLACE_REF_BASE: `${ownRefs.allSquashed}/` },
  config: { 'core.useReplaceRefs': 'true' },
} satisfies GitOptions;

/**
 * Notes the squashes in `range` by their `Bloom-Squashed` trailers, so any host can. Gives each with
 * its replacement, oldest first. One whose work this clone lacks is left out. After the work's head, a
 * trailer names any commits of the work that its target had dropped.
 */
export async function noteSquashes(repository: Repository, range: string) {
  const listing = await repository.git([
    ...['rev-list', '--no-commit-header', '--topo-order', '--reverse', `-${MOST_SQUASHES}`],
    ...['--min-parents=1', '--no-merges', '--grep=^Bloom-Squashed: '],
    '--format=%H %P %T %(trailers:key=Bloom-Squashed,valueonly,unfold,separator=%x20)',
    ...[range, '--'],
  ]);
  if (listing === '') return [];

  const format = '--format=%(refname:lstrip=-1) %(objectname)';
  const refs = await repository.git(['for-each-ref', format, ownRefs.allSquashed]);
  const known = new Map(refs.split('\n').map((line) => line.split(' ') as [string, string]));
  const found: [squash: string, replacement: string][] = [];
  const rows = listing.split('\n').map((line) => line.split(' '));
  const present = await commitsAmong(
    repository,
    rows.map(([, , , work = '']) => work),
  );
  for (const [commit = '', parent = '', tree = '', work = '', ...dropped] of rows) {
    if (!present.has(work)) continue;
    const replacement =
      known.get(commit) ?? (await replace(repository, { commit, parent, tree, work }, dropped));
    if (replacement) found.push([commit, replacement]);
  }
  return found;
}

/** Notes a squash that GitHub made of `work`, which has no trailer to say so. */
export async function noteForgeSquash(repository: Repository, commit: string, work: string) {
  const isHere = (await commitsAmong(repository, [commit, work])).size === 2;
  if (!isHere || (await repository.resolve(ownRefs.squashed(commit)))) return;
  const [tree = '', parent, other] = (
    await repository.git(['rev-parse', `${commit}^{tree}`, `${commit}^@`])
  ).split('\n');
  if (parent && !other) await replace(repository, { commit, parent, tree, work }, []);
}

async function commitsAmong(repository: Repository, words: string[]): Promise<Set<string>> {
  const ids = words.filter((word) => CommitId.safeParse(word).success);
  // `--missing` keeps a partial clone from asking its remote for each.
  const args = ['rev-list', '--no-walk', '--ignore-missing', '--missing=allow-any', '--stdin'];
  const input = ids.map((id) => `${id}\n`).join('');
  return new Set(input === '' ? [] : (await repository.git(args, { input })).split('\n'));
}

async function replace(
  repository: Repository,
  { commit, parent, tree, work }: Record<'commit' | 'parent' | 'tree' | 'work', string>,
  dropped: string[],
): Promise<string | null> {
  if ((await commitsAmong(repository, dropped)).size < dropped.length) return null;
  const ours = await asSuccessorOf(repository, dropped, parent);
  // Anyone can write a trailer, so the commit must be what merging that work gives.
  const merged = await repository.try(['merge-tree', '--write-tree', ours, work], MERGING);
  if (merged.stdout !== tree) return null;
  const message = `The work that was squashed into ${commit}\n`;
  const parents = [parent, work];
  const replacement = await writeScratchCommit(repository, { tree, parents, message });
  await repository.moveRefs({ ref: ownRefs.squashed(commit), to: replacement });
  return replacement;
}

/** The options of every merge that git-worker makes. */
export const MERGING = {
  env: THROUGH_SQUASHES.env,
  config: { ...THROUGH_SQUASHES.config, 'merge.renormalize': 'false' },
};

/** Where two commits parted, counting what was squashed as merged. Null if they share no history. */
export async function forkOf(repository: Repository, one: string, other: string) {
  if (await isJustUnder(repository.session, other, one))
    return repository.resolve(`${one}^{commit}`);
  await noteSquashes(repository, `${one}...${other}`);
  return repository.ask(['merge-base', one, other], THROUGH_SQUASHES);
}

/** Whether `commit` holds `work`: as an ancestor, or by a squash. */
export async function holdsWork(repository: Repository, commit: string, work: string) {
  return (
    (await repository.contains(commit, work)) || (await forkOf(repository, commit, work)) === work
  );
}

/** For candidates that did not land. Any that did are noted again when they are needed. */
export async function forgetSquashes(repository: Repository, range: string): Promise<void> {
  const args = ['rev-list', '--ignore-missing', '--grep=^Bloom-Squashed: ', range, '--'];
  const commits = await repository.git(args);
  if (commits === '') return;
  const input = commits.split('\n').map((commit) => `delete ${ownRefs.squashed(commit)}\n`);
  await repository.git(['update-ref', '--stdin'], { input: input.join('') });
}
