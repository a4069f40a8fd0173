import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { token } from '@bloom/contracts';
import { git, listWorktrees, tryGit } from '@bloom/git';
import { rootLayout } from '@bloom/settings';
import { CliError, UsageError } from '../terminal/index.ts';
import { emptyCommit, hasRef } from './clones.ts';

interface Checkout {
  root: string;
  repo: { name: string; path: string; remote?: string };
  defaultBranch: string;
  branch: string;
  /** Where a new branch starts. */
  from?: string;
}

/** The folder in which a branch is checked out, made if there is none. */
export async function checkOut(checkout: Checkout): Promise<{ path: string; created: boolean }> {
  const { root, repo, branch, from } = checkout;
  const local = await hasRef(repo.path, `refs/heads/${branch}`);
  if (local && from !== undefined) {
    throw new UsageError(`The branch ${branch} exists, so it cannot start anew. Leave out --from.`);
  }
  const worktrees = await listWorktrees(repo.path);
  const existing = worktrees.find((worktree) => worktree.branch === branch);
  if (existing && !existing.prunable) return { path: existing.path, created: false };
  if (existing) await git(repo.path, ['worktree', 'remove', existing.path]);

  const folder = rootLayout(root).repoFolder(repo.name);
  const taken = worktrees.filter((worktree) => worktree !== existing).map(({ path }) => path);
  const path = freeFolder(folder, branch, taken);
  const add = (...args: string[]) => git(repo.path, ['worktree', 'add', '--quiet', ...args]);
  if (local) {
    await add('--', path, branch);
    return { path, created: true };
  }
  const start = await startOf(checkout);
  if (start) {
    await add(start.track ? '--track' : '--no-track', '-b', branch, '--', path, start.ref);
  } else {
    // Before 2.42, git has no other way to make a worktree whose branch has no commit.
    await add('--detach', '--', path, await emptyCommit(repo.path));
    await git(path, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
  }
  return { path, created: true };
}

/** `feature/auth` lies in `feature-auth`, unless another branch or anything else already does. */
function freeFolder(folder: string, branch: string, taken: string[]): string {
  const readable = [...branch.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-')].slice(0, 60).join('');
  const free = [readable, `${readable}-${token(branch, 6)}`]
    .map((name) => join(folder, name))
    .find((path) => !existsSync(path) && !taken.includes(path));
  if (free) return free;
  throw new CliError(`${join(folder, readable)} is in the way. Move it, and try again.`);
}

/** Null in a repo that has no commit. */
async function startOf({ repo, branch, from, defaultBranch }: Checkout) {
  const remotes = (await git(repo.path, ['remote'])).split('\n');
  const remote = `refs/remotes/${repo.remote ?? (remotes.length === 1 ? remotes[0] : 'origin')}`;
  if (from === undefined && (await hasRef(repo.path, `${remote}/${branch}`))) {
    return { ref: `${remote}/${branch}`, track: true };
  }
  const name = from ?? defaultBranch;
  for (const ref of [`refs/heads/${name}`, `${remote}/${name}`, name]) {
    const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${ref}^{commit}`];
    const { exitCode, stdout } = await tryGit(repo.path, args);
    if (exitCode === 0) return { ref: stdout, track: false };
  }
  if (from === undefined) return null;
  throw new UsageError(`${repo.name} has no branch, tag or commit called "${from}".`);
}
