// A person's rebase gives Bloom's commits new ids, and drops its merges along with their trailers.
// A fingerprint tells a commit's copies. The log keeps it, so it outlasts `git gc`.
import { token } from '@bloom/contracts';
import { splitNul } from '@bloom/git';
import { lineFrom, readCommit } from './ancestry.ts';
import type { Repository } from './repository.ts';

const MOST_PER_LANDING = 200;

/** No path starts with a slash, so this tells a commit from the paths that follow it. */
const FORMAT = '--format=/%H %at %an%x09%s';

/** By commit, in the order given. A merge has none. The log stores them, so the recipe must stay. */
export async function fingerprintsOf(repository: Repository, commits: string[]) {
  const found = new Map<string, string>();
  if (commits.length === 0) return found;
  const options = ['-r', '-z', '--root', '--name-only', '--no-renames', '--encoding=UTF-8', FORMAT];
  const input = `${commits.join('\n')}\n`;
  const listing = await repository.git(['diff-tree', '--stdin', ...options], { input });

  const described: { header: string; paths: string[] }[] = [];
  for (const field of splitNul(listing)) {
    if (field.startsWith('/')) described.push({ header: field, paths: [] });
    else described.at(-1)?.paths.push(field.replace(/^\n/, ''));
  }
  for (const { header, paths } of described) {
    const [, commit = '', authored = '', subject = ''] = /^\/(\w+) (.*?)\t(.*)/s.exec(header) ?? [];
    found.set(commit, `${token(authored, 10)}.${token(subject, 6)}.${token(paths.join('\0'), 6)}`);
  }
  return found;
}

/** The commits that `revisions` select, but for merges. Newest first. */
export async function listCommits(repository: Repository, revisions: string[], most: number) {
  const options = ['--no-merges', '--topo-order', `-${most}`];
  const listing = await repository.git(['rev-list', ...options, ...revisions, '--']);
  return listing.split('\n').filter(Boolean);
}

/**
 * Of what `commit` brought to its first parent: its own if it is a squash, else the agent's. `others`
 * holds work of other people's that it only merged in.
 */
export async function fingerprintsOfLanding(
  repository: Repository,
  commit: string,
  others?: string | null,
) {
  const range = ['--ignore-missing', commit, `^${commit}^1`, ...(others ? [`^${others}`] : [])];
  const [base, work = commit, third] =
    (await readCommit(repository.session, commit))?.parents ?? [];
  const line =
    base && !others && !third ? await lineFrom(repository.session, base, work) : undefined;
  const commits = line ?? (await listCommits(repository, range, MOST_PER_LANDING + 1));
  if (commits.length > MOST_PER_LANDING) return undefined;
  return [...(await fingerprintsOf(repository, commits)).values()];
}
