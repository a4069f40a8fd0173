import { existsSync, lstatSync, realpathSync, type Stats } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { token } from '@bloom/contracts';

/** What is at `path`, without following a link there. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return;
    throw error;
  }
}

/** Where links lead from `path`; `path` itself if nothing is there. */
export const followLinks = (path: string) => (existsSync(path) ? realpathSync.native(path) : path);

/** Whether each folder on the way from `top` to `path` is a real one, or is not there yet. */
export function staysInside(top: string, path: string): boolean {
  const parent = dirname(path);
  if (parent === '.') return true;
  return staysInside(top, parent) && (entryAt(join(top, parent))?.isDirectory() ?? true);
}

export const removeFolder = (path: string) =>
  rm(path, { recursive: true, force: true, maxRetries: 3 });

/** Gives `use` a path for a file that is removed afterwards. */
export async function withScratchFile<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'bloom-git-'));
  try {
    return await use(join(folder, 'file'));
  } finally {
    await removeFolder(folder);
  }
}

/** Builds a folder under another name, so that `path` is either whole or absent. */
export async function buildFolder<T>(path: string, build: (draft: string) => Promise<T>) {
  const parent = dirname(path);
  const prefix = `.draft-${token(basename(path))}-`;
  await mkdir(parent, { recursive: true });
  const abandoned = (await readdir(parent)).filter((name) => name.startsWith(prefix));
  for (const name of abandoned) await removeFolder(join(parent, name));

  const draft = await mkdtemp(join(parent, prefix));
  try {
    const built = await build(draft);
    await rename(draft, path);
    return built;
  } finally {
    await removeFolder(draft);
  }
}
