import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { repoLocation } from '@bloom/git';
import { type Config, type ConfiguredRepo, entryFor } from '@bloom/settings';
import { LRUCache } from 'lru-cache';
import { repoAt } from './repos.ts';

/** The worktree that a plan's folder lies in. Both paths are real. */
export interface Checkout {
  top: string;
  /** The main checkout or the bare repo, which differs from `top` in a linked worktree. */
  repo: string;
}

/** It is asked at each turn and at each change of a task, and git takes seven runs to answer. */
const known = new LRUCache<string, { checkout: Checkout | null }>({ max: 1000 });

/** Differs once a repo at or above `folder` is made, replaced, reconfigured or removed. */
function reposAbove(folder: string): string {
  const entry = statSync(join(folder, '.git'), { throwIfNoEntry: false });
  const mark = entry?.isDirectory()
    ? statSync(join(folder, '.git', 'config'), { throwIfNoEntry: false })
    : entry;
  const here = `${mark?.ino} ${mark?.ctimeMs}`;
  return dirname(folder) === folder ? here : `${here},${reposAbove(dirname(folder))}`;
}

export async function checkoutOf(folder: string): Promise<Checkout | null> {
  if (!existsSync(folder)) return null;
  const real = realpathSync(folder);
  const key = `${real}\0${reposAbove(real)}`;
  const found = known.get(key);
  if (found) return found.checkout;
  const place = await repoLocation(folder);
  const checkout = place && {
    repo: place.path,
    top: resolve(real, relative(place.subfolder, '.')),
  };
  known.set(key, { checkout });
  return checkout;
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
