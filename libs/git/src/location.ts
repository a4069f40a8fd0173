import { realpath } from 'node:fs/promises';
import { relative } from 'node:path';
import { git, GitError, tryGit } from './run.ts';
import { listWorktrees } from './worktrees.ts';

export interface RepoPlace {
  /** The real path of the main checkout, or of the bare repo: the same from any of its worktrees. */
  path: string;
  /** It may have no commit yet. */
  defaultBranch: string;
  bare: boolean;
  /** Where the given folder lies in its worktree; empty at the top. */
  subfolder: string;
}

const USUAL_NAMES = ['main', 'master', 'trunk'];

/** The repo that `folder` is in. Null if it is in none, or does not exist. */
export async function repoLocation(folder: string): Promise<RepoPlace | null> {
  const args = ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir'];
  const found = await tryGit(folder, [...args, '--is-inside-work-tree']);
  if (/not a git repository|cannot change to/.test(found.stderr)) return null;
  if (found.exitCode !== 0) throw new GitError(args, found);
  const [gitDir, commonDir, inWorktree] = found.stdout.split('\n');

  const top = inWorktree === 'true' ? await git(folder, ['rev-parse', '--show-toplevel']) : null;
  const [main] = await listWorktrees(folder);
  if (!main) return null;
  // Where the git directory lies elsewhere, as a submodule's does, the list names that instead.
  const path = await realpath(top !== null && gitDir === commonDir ? top : main.path);
  return {
    path,
    defaultBranch: await findDefaultBranch(path, main.bare),
    bare: main.bare,
    subfolder: top === null ? '' : relative(top, await realpath(folder)),
  };
}

/** git records no default branch for a checkout, whose HEAD is only where its owner happens to be. */
async function findDefaultBranch(path: string, bare: boolean): Promise<string> {
  const symbolic = async (ref: string) => (await tryGit(path, ['symbolic-ref', '-q', ref])).stdout;
  const list = async (format: string, pattern: string) =>
    (await git(path, ['for-each-ref', `--format=${format}`, pattern])).split('\n').filter(Boolean);

  const head = (await symbolic('HEAD')).replace('refs/heads/', '');
  const branches = await list('%(refname:lstrip=2)', 'refs/heads');
  if (bare && branches.includes(head)) return head;

  const remoteHeads = await list('%(symref:lstrip=2)', 'refs/remotes/*/HEAD');
  const followed =
    remoteHeads.length === 1
      ? remoteHeads[0]
      : remoteHeads.find((name) => name.startsWith('origin/'));
  if (followed) return followed.slice(followed.indexOf('/') + 1);

  const likely = USUAL_NAMES.includes(head) ? [head, ...USUAL_NAMES] : [...USUAL_NAMES, head];
  // A clone has no branch of its own where the remote's HEAD names one that was never pushed.
  const known = branches.length > 0 ? branches : await list('%(refname:lstrip=3)', 'refs/remotes');
  return likely.find((name) => known.includes(name)) ?? known[0] ?? (head || 'main');
}
