import { git, GitError, tryGit } from '@bloom/git';
import type { ConfiguredRepo } from '@bloom/settings';
import pLimit from 'p-limit';
import { atTerminal, CliError, EXIT, print, table, tell } from '../terminal/index.ts';
import { cloneBare, hasRef, remoteAccess } from './clones.ts';
import { openRoot, repoNamed, type RepoView, viewRepo, whyMissing } from './listed.ts';
import { openDefaultBranch, refuseOccupied } from './register.ts';

interface Synced {
  outcome: 'cloned' | 'fetched' | 'local' | 'failed';
  detail: string;
}

/** One repo that fails does not stop the others. */
export async function sync(name: string | undefined): Promise<void> {
  const config = openRoot();
  const repos = name === undefined ? config.repos : [repoNamed(config, name)];
  // At a terminal git may ask for a password, and two prompts at once would mix.
  const results = await pLimit(atTerminal() ? 1 : 4).map(repos, async (repo) => {
    const synced = await syncOne(config.root, repo).catch((error: unknown): Synced => {
      if (!(error instanceof GitError || error instanceof CliError)) throw error;
      return { outcome: 'failed', detail: error.message };
    });
    return { name: repo.name, ...synced };
  });
  const rows = results.map((result) => [result.name, result.outcome, result.detail]);
  print(results, table(rows) || 'bloom.config.yaml lists no repos.');
  if (results.some(({ outcome }) => outcome === 'failed')) process.exitCode = EXIT.failed;
}

async function syncOne(root: string, repo: ConfiguredRepo): Promise<Synced> {
  const view = await viewRepo(root, repo);
  if (view.defaultBranch === null) {
    if (!repo.url) throw new CliError(whyMissing(view));
    refuseOccupied(root, repo.name);
    tell(`Cloning ${view.url}…`);
    await cloneBare(repo.url, repo.path);
    const { worktrees } = await openDefaultBranch(root, repo);
    return { outcome: 'cloned', detail: worktrees[0]?.path ?? '' };
  }
  if (!(await git(repo.path, ['remote']))) return { outcome: 'local', detail: 'It has no remote.' };
  tell(`Fetching ${repo.name}…`);
  const from = repo.remote === undefined ? ['--all'] : ['--', repo.remote];
  await git(repo.path, ['fetch', '--quiet', ...from], remoteAccess());
  const detail = view.managed ? await catchUp(view, view.defaultBranch, repo.remote) : '';
  return { outcome: 'fetched', detail };
}

/** Tasks start from the local default branch, so it follows the remote's where that loses nothing. */
async function catchUp({ path, worktrees }: RepoView, branch: string, remote = 'origin') {
  const [local, fetched] = [`refs/heads/${branch}`, `refs/remotes/${remote}/${branch}`];
  if (!(await hasRef(path, fetched))) return '';
  const old = (await tryGit(path, ['rev-parse', '--quiet', '--verify', local])).stdout;
  const holds = async (outer: string, inner: string) =>
    (await tryGit(path, ['merge-base', '--is-ancestor', inner, outer])).exitCode === 0;
  if (old && (await holds(old, fetched))) return `${branch} is up to date.`;
  if (old && !(await holds(fetched, old))) {
    return `${branch} and ${remote}/${branch} have diverged. Merge them in its worktree.`;
  }
  const folder = worktrees.find((worktree) => worktree.branch === branch)?.path;
  const moved = await (folder
    ? tryGit(folder, ['merge', '--ff-only', '--no-autostash', '--no-overwrite-ignore', fetched])
    : tryGit(path, ['fetch', '--quiet', '.', `${fetched}:${local}`]));
  if (moved.exitCode === 0) return `${branch} is brought up to ${remote}/${branch}.`;
  return `${branch} stays behind ${remote}/${branch}: ${moved.stderr}`;
}
