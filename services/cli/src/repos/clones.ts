import { mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git, type GitOptions, repoLocation, tryGit } from '@bloom/git';
import { atTerminal } from '../terminal/index.ts';

/** git may ask for a password only where a person can type one. */
export const remoteAccess = (): GitOptions => ({
  env: { GIT_TERMINAL_PROMPT: atTerminal() ? '1' : '0' },
});

export async function hasRef(repo: string, ref: string): Promise<boolean> {
  return (await tryGit(repo, ['show-ref', '--quiet', '--verify', ref])).exitCode === 0;
}

/**
 * A bare clone that behaves as an ordinary one: the remote's branches are remote-tracking refs, so
 * a fetch never overwrites local work, and only the default branch is local.
 */
export function cloneBare(url: string, path: string): Promise<void> {
  return buildAside(path, async (repo) => {
    const options = ['--bare', '--quiet', '--origin=origin'];
    await git(dirname(repo), ['clone', ...options, '--', url, repo], remoteAccess());
    await git(repo, ['config', 'remote.origin.fetch', '+refs/heads/*:refs/remotes/origin/*']);

    // The remote's HEAD may name a branch that it does not have.
    const branch = (await repoLocation(repo))?.defaultBranch ?? 'main';
    await git(repo, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
    const format = '--format=%(refname:lstrip=2) %(objectname)';
    const heads = (await git(repo, ['for-each-ref', format, 'refs/heads'])).match(/.+/g) ?? [];
    const updates = heads.flatMap((head) => [
      `create refs/remotes/origin/${head}\n`,
      head.startsWith(`${branch} `) ? '' : `delete refs/heads/${head}\n`,
    ]);
    await git(repo, ['update-ref', '--stdin'], { input: updates.join('') });
    await git(repo, ['config', `branch.${branch}.remote`, 'origin']);
    await git(repo, ['config', `branch.${branch}.merge`, `refs/heads/${branch}`]);
  });
}

/** A new bare repo with one empty commit, so that branches can start from it. */
export function createBare(branch: string, path: string): Promise<void> {
  return buildAside(path, async (repo) => {
    await git(dirname(repo), ['init', '--bare', '--quiet', `--initial-branch=${branch}`, repo]);
    await git(repo, ['update-ref', `refs/heads/${branch}`, await emptyCommit(repo)]);
  });
}

export async function emptyCommit(repo: string): Promise<string> {
  const config = { 'user.name': 'Bloom', 'user.email': 'bloom@localhost' };
  const tree = await git(repo, ['mktree']);
  return git(repo, ['commit-tree', '--no-gpg-sign', '-m', 'Start the repo', tree], { config });
}

/** The repo appears at `path` whole or not at all, so an interrupted clone can just be run again. */
async function buildAside(path: string, build: (repo: string) => Promise<void>): Promise<void> {
  const repos = dirname(dirname(path));
  mkdirSync(repos, { recursive: true });
  const aside = mkdtempSync(join(repos, '.partial-'));
  const repo = join(aside, 'repo.git');
  try {
    await build(repo);
    mkdirSync(dirname(path), { recursive: true });
    renameSync(repo, path);
  } finally {
    rmSync(aside, { recursive: true, force: true });
  }
}
