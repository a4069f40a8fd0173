import { readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { type BlameQuestion, CommitId } from '@bloom/contracts';
import { listWorktrees } from '@bloom/git';
import { entryAt, staysInside } from '../disk.ts';
import { findBranch } from '../repository/branches.ts';
import { Repository } from '../repository/repository.ts';

const LARGEST_FILE_BYTES = 5 * 1024 * 1024;

/** Says why there is nothing to blame. */
export class Unreadable extends Error {}

export interface Source {
  repository: Repository;
  /** Null for a checkout's working file. */
  commit: string | null;
  /** git has heard of the file. */
  tracked: boolean;
  text: string;
}

function requireSize(path: string, bytes: number): void {
  if (bytes > LARGEST_FILE_BYTES) throw new Unreadable(`${path} is over 5 MB, too large to trace.`);
}

export async function committedFile(
  repository: Repository,
  { repo, path }: BlameQuestion,
  revision: string,
): Promise<Source> {
  const commit = CommitId.safeParse(revision).success
    ? await repository.resolve(`${revision}^{commit}`)
    : await findBranch(repository, repo, revision);
  if (commit === null) throw new Unreadable(`${repo.name} has no commit or branch ${revision}.`);
  const args = ['ls-tree', '-l', '-z', commit, '--', path];
  const entry = await repository.git(args, { env: { GIT_LITERAL_PATHSPECS: '1' } });
  const [, type, id = '', bytes] = entry.split(/\s+/);
  if (type !== 'blob') throw new Unreadable(`${revision} has no file ${path}.`);
  requireSize(path, Number(bytes));
  // A batch ends with a newline of its own, so the file's last one is not the one taken off.
  const output = await repository.git(['cat-file', '--batch'], { input: `${id}\n` });
  const text = Number(bytes) === 0 ? '' : output.slice(output.indexOf('\n') + 1);
  return { repository, commit, tracked: true, text };
}

/** Only in the repo's own checkouts: a workspace's git directory is its agent's. */
export async function workingFile(
  main: Repository,
  { repo, path }: BlameQuestion,
  checkout: string,
): Promise<Source> {
  const folder = await realpath(checkout).catch(() => checkout);
  const isOwn = (await listWorktrees(main.path)).some(
    (each, at) => !each.bare && (at === 0 ? main.path : each.path) === folder,
  );
  const repository = isOwn ? await Repository.open(folder, main.signal) : null;
  if (!repository) throw new Unreadable(`${checkout} is not a checkout of ${repo.name}.`);

  const file = join(folder, path);
  const entry = staysInside(folder, path) ? entryAt(file) : undefined;
  if (entry?.isSymbolicLink()) throw new Unreadable(`${path} is a link. Ask about its target.`);
  if (!entry?.isFile()) throw new Unreadable(`${checkout} has no file ${path}.`);
  requireSize(path, entry.size);
  const known = await repository.git(['ls-files', '--', `:(literal)${path}`]);
  const tracked = known !== '' && (await repository.resolve('HEAD')) !== null;
  return { repository, commit: null, tracked, text: await readFile(file, 'utf8') };
}
