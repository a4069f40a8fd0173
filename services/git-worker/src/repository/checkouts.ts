import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listWorktrees, splitNul, tryGit, type Worktree } from '@bloom/git';
import { headsRef } from './branches.ts';
import { headFiles } from './config.ts';
import { Remembered } from './remembered.ts';
import type { Repository } from './repository.ts';

/** The files in which a rebase names the branches that it will move when it ends. */
const REBASE_NOTES = [
  'rebase-merge/head-name',
  'rebase-merge/update-refs',
  'rebase-apply/head-name',
];

const listings = new Remembered<Worktree[]>();

function filesBehind({ commonDir }: Repository, worktrees: Worktree[]): string[] {
  const folder = join(commonDir, 'worktrees');
  const linked = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return [
    ...[join(commonDir, 'config'), folder],
    ...[commonDir, ...linked].flatMap(headFiles),
    ...linked.flatMap((gitDir) => [join(gitDir, 'gitdir'), join(gitDir, 'locked')]),
    ...worktrees.slice(1).map(({ path }) => join(path, '.git')),
  ];
}

async function listCheckouts(repository: Repository): Promise<Worktree[]> {
  const { path } = repository;
  const worktrees = await listings.get(
    path,
    () => listWorktrees(path),
    (found) => filesBehind(repository, found),
  );
  return worktrees
    .map((worktree, at) => (at === 0 ? { ...worktree, path: repository.path } : worktree))
    .filter(({ bare, prunable }) => !bare && !prunable);
}

async function isRebasing({ path }: Worktree, branch: string): Promise<boolean> {
  const { exitCode, stdout: gitDir } = await tryGit(path, ['rev-parse', '--absolute-git-dir']);
  if (exitCode !== 0) return false;
  const notes = await Promise.all(
    REBASE_NOTES.map((name) => readFile(join(gitDir, name), 'utf8').catch(() => '')),
  );
  return notes.some((note) => note.split('\n').includes(headsRef(branch)));
}

/** The checkouts that are on `branch` or, with `branch: null`, are in the middle of rebasing it. */
export async function holdersOf(repository: Repository, branch: string): Promise<Worktree[]> {
  const holders = [];
  for (const checkout of await listCheckouts(repository)) {
    const rebasing = checkout.branch === null && (await isRebasing(checkout, branch));
    if (rebasing || checkout.branch === branch) holders.push(checkout);
  }
  return holders;
}

/** Where the owner keeps what is not committed: the main checkout or, if bare, that of `branch`. */
export async function ownersCheckout(repository: Repository, branch: string) {
  if (repository.config.get('core.bare') === 'false') return repository.path;
  const checkouts = (await listCheckouts(repository)).filter(({ path }) => existsSync(path));
  const found = checkouts.find((each) => each.path === repository.path || each.branch === branch);
  return found?.path ?? null;
}

/** `git status`, as its two letters and a path. A renamed file is a deletion and an addition. */
export async function readStatus(checkout: Repository, ...options: string[]) {
  // Looking inside a submodule would run git there, under a config that nobody has checked.
  const args = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=dirty'];
  return splitNul(await checkout.git([...args, ...options])).map((line) => ({
    staged: line.charAt(0),
    unstaged: line.charAt(1),
    path: line.slice(3),
  }));
}
