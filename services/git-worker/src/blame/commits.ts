import type { BlamedCommit } from '@bloom/contracts';
import type { Repository } from '../repository/repository.ts';

const FIELDS = ['%H', '%an', '%aI', '%s', '%B'];

/** The commits that `revisions` select. One that the repo does not hold is left out. */
export async function describeCommits(
  repository: Repository,
  revisions: string[],
  ...options: string[]
): Promise<BlamedCommit[]> {
  if (revisions.length === 0) return [];
  const format = `--format=%x00${FIELDS.join('%x00')}`;
  const args = [
    'rev-list',
    '--ignore-missing',
    '--no-commit-header',
    format,
    ...options,
    '--stdin',
  ];
  const fields = (await repository.git(args, { input: `${revisions.join('\n')}\n` })).split('\0');
  const commits = [];
  for (let at = 1; at < fields.length; at += FIELDS.length) {
    const [commit = '', author = '', time = '', subject = '', message = ''] = fields.slice(
      at,
      at + FIELDS.length,
    );
    commits.push({
      commit,
      author,
      time,
      subject: subject.slice(0, 200),
      trailers: trailersIn(message),
    });
  }
  return commits;
}

/** Not git's own reading, which misses them once GitHub has added co-authors to a squash. */
function trailersIn(message: string): BlamedCommit['trailers'] {
  const unfolded = message.replaceAll(',\n ', ', ');
  const last = (key: string) =>
    [...unfolded.matchAll(new RegExp(`^Bloom-${key}: *(.{1,1000})`, 'gm'))].at(-1)?.[1]?.trim() ??
    null;
  return {
    project: last('Project'),
    task: last('Task'),
    change: last('Change'),
    requirements: last('Requirements')?.split(/, */) ?? [],
  };
}
