import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { realPath } from '../view/paths.ts';
import { copyChoice, DEFAULT_COPY } from './choice.ts';

export const LARGEST_COPY_BYTES = 1024 * 1024;

export interface Copies {
  copied: string[];
  /** The other `.env*` files, and what `copy` matches but is guarded or too large. */
  withheld: string[];
}

/** Runs git in the checkout, and gives its output. */
type Git = (args: string[]) => Promise<string>;

/** Sorts the checkout's ignored files into those that workspaces get and those that they do not. */
export async function listCopies(
  checkout: string,
  git: Git,
  copy: readonly string[] = DEFAULT_COPY,
): Promise<Copies> {
  const { matches, allows } = copyChoice(checkout, copy);
  const copies: Copies = { copied: [], withheld: [] };
  for (const path of await listIgnored(git, copy)) {
    // Bloom's scripts in a workspace are told of the copies a path a line.
    if (path.includes('\n') || !(matches(path) || basename(path).startsWith('.env'))) continue;
    const file = realPath(join(checkout, path));
    const stats = file && statSync(file);
    if (!stats || !stats.isFile()) continue;
    copies[allows(path) && stats.size <= LARGEST_COPY_BYTES ? 'copied' : 'withheld'].push(path);
  }
  return copies;
}

/** An ignored folder, such as `node_modules`, is searched only for an entry that has a slash. */
async function listIgnored(git: Git, copy: readonly string[]): Promise<string[]> {
  // Looking inside a submodule would run git there, under a config that nobody has checked.
  const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=all'];
  const lines = (await git([...status, '--ignored=matching', '--untracked-files=all'])).split('\0');
  const found = lines.filter((line) => line.startsWith('!! ')).map((line) => line.slice(3));

  const places = copy
    .filter((entry) => entry.includes('/') && !entry.startsWith('!'))
    .map((entry) => `:(glob)${entry.replace(/^\/+/, '')}`);
  if (places.length > 0) {
    const others = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--'];
    const inside = await git([...others, ...places]);
    return [...new Set([...found, ...inside.split('\0')])].filter(Boolean).sort();
  }
  return found;
}
