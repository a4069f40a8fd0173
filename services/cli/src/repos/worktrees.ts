import { basename, resolve } from 'node:path';
import { BranchName } from '@bloom/contracts';
import { git, listWorktrees } from '@bloom/git';
import { CliError, print, table, UsageError } from '../terminal/index.ts';
import { checkOut } from './check-out.ts';
import { openRoot, realPath, repoNamed, viewRepo, whyMissing } from './listed.ts';
import { describeRemoval, lossesInWorktree, refuseLosses } from './losses.ts';

async function openRepo(name: string) {
  const config = openRoot();
  const repo = repoNamed(config, name);
  const view = await viewRepo(config.root, repo);
  const { defaultBranch, worktrees } = view;
  if (defaultBranch === null) throw new CliError(`${name}: ${whyMissing(view)}`);
  return { root: config.root, repo, defaultBranch, worktrees };
}

export async function add(name: string, named: string | undefined, options: { from?: string }) {
  const opened = await openRepo(name);
  const branch = named ?? opened.defaultBranch;
  if (!BranchName.safeParse(branch).success) {
    throw new UsageError(`git refuses "${branch}" as a branch's name.`);
  }
  const { path, created } = await checkOut({ ...opened, branch, from: options.from });
  print({ branch, path, created }, `${branch} is ${created ? '' : 'already '}at ${path}`);
}

export async function list(name: string): Promise<void> {
  const { worktrees } = await openRepo(name);
  const rows = worktrees.map(({ branch, path }) => [branch ?? '(detached)', path]);
  print(worktrees, rows.length > 0 ? table([['BRANCH', 'PATH'], ...rows]) : `${name} has none.`);
}

export async function remove(name: string, which: string, { force }: { force?: boolean }) {
  const { repo } = await openRepo(name);
  const worktrees = await listWorktrees(repo.path);
  const worktree =
    worktrees.find(({ branch }) => branch === which) ??
    worktrees.find(({ path }) => basename(path) === which || path === realPath(resolve(which)));
  if (!worktree) {
    throw new CliError(
      `${name} has no worktree for "${which}". \`bloom repo worktree list ${name}\` shows them.`,
    );
  }
  const { branch, path } = worktree;
  if (worktree === worktrees[0] || path === realPath(repo.path)) {
    throw new CliError(`${path} is the repo itself, which Bloom does not delete here.`);
  }
  const destroyed = await lossesInWorktree(worktree);
  refuseLosses(path, destroyed, force);
  await git(repo.path, ['worktree', 'remove', ...(force ? ['--force'] : []), '--', path]);
  const kept = branch === null ? '' : ` The branch ${branch} stays.`;
  print({ branch, path, destroyed }, describeRemoval(`Removed ${path}.${kept}`, destroyed));
}
