import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { repoLocation } from '@bloom/git';
import { type Config, type ConfiguredRepo, entryFor } from '@bloom/settings';
import { repoAt } from './repos.ts';

/** The worktree that a plan's folder lies in. Both paths are real. */
export interface Checkout {
  top: string;
  /** The main checkout or the bare repo, which differs from `top` in a linked worktree. */
  repo: string;
}

export async function checkoutOf(folder: string): Promise<Checkout | null> {
  const place = await repoLocation(folder);
  if (!place) return null;
  return { repo: place.path, top: resolve(realpathSync(folder), relative(place.subfolder, '.')) };
}

const isWithin = (path: string, folder: string) =>
  existsSync(path) && (realpathSync(path) + sep).startsWith(folder + sep);

/**
 * The repo of the tasks that name none: the one that their file lies in. A root's own repo holds
 * plans and not code, so it counts only if the root lists it. A home that is a repo never counts.
 */
export async function ownRepo(
  checkout: Checkout,
  config: Config,
): Promise<ConfiguredRepo | undefined> {
  if (isWithin(homedir(), checkout.top)) return;
  const listed = await entryOf(checkout, config);
  if (listed) return listed;
  if (config.listsRepos && config.root !== null && isWithin(config.root, checkout.top)) return;
  return repoAt(checkout.repo, config.repos);
}

/** An entry may name the repo by this worktree, by its main one, or by a folder in it. */
async function entryOf({ top, repo }: Checkout, config: Config) {
  const exact = entryFor(config, top) ?? entryFor(config, repo);
  if (exact) return exact;
  for (const entry of config.repos) {
    const isAnother = entry.path.endsWith('.git') || existsSync(join(entry.path, '.git'));
    if (isAnother || !isWithin(entry.path, top)) continue;
    if ((await repoLocation(entry.path))?.path === repo) return entry;
  }
}
