// Reads the files of a workspace or a checkout, where an agent may have put links and pipes.
import { createHash } from 'node:crypto';
import { constants, existsSync, realpathSync } from 'node:fs';
import { lstat, open, readdir, readlink, realpath } from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import { isWithin, readText } from '@bloom/sandbox';
import picomatch from 'picomatch';

/** Why a result of `setup` cannot stand for a fresh run's. It completes "Its result is not kept: …". */
export class NotKeepable extends Error {}

const NOT_SEARCHED = new Set(['.git', 'node_modules']);

export const entryAt = (path: string) => lstat(path).catch(() => undefined);

/** The same for two files with the same content, or two links to the same path. Null for nothing. */
export async function fingerprint(path: string): Promise<string | null> {
  const entry = await entryAt(path);
  if (!entry) return null;
  if (entry.isSymbolicLink()) return `link ${await readlink(path)}`;
  if (!entry.isFile()) return entry.isDirectory() ? 'folder' : 'other';
  const hash = createHash('sha256');
  const file = await open(path, constants.O_NONBLOCK | constants.O_NOFOLLOW);
  for await (const chunk of file.createReadStream()) hash.update(chunk as Buffer);
  return `${entry.mode & 0o100 ? 'program' : 'file'} ${hash.digest('hex')}`;
}

/** A path from the repo's top, for one that a file in `folder` names. */
export function inRepo(folder: string, path: string): string {
  const joined = posix.join(folder, path).replace(/(?<=.)\/$/, '');
  if (/^[/~]/.test(path) || /^\.\.(\/|$)/.test(joined))
    throw new NotKeepable(`it reads ${path}, which lies outside the repo`);
  return joined;
}

/** A small text file. Null for any other, and for a link to a file of the machine's. */
export function readInRepo(top: string, path: string): string | null {
  if (!existsSync(join(top, path))) return null;
  const real = realpathSync(join(top, path));
  return isWithin(real, realpathSync(top)) ? readText(real, { follow: false }) : null;
}

/** A pattern that matches this path alone. */
export const literally = (path: string) => path.replace(/[\\*?[\]{}()!+@|]/g, '\\$&');

/** The files that these patterns match. A folder stands for all in it, and a link also for its target. */
export async function filesMatching(top: string, patterns: string[]): Promise<string[]> {
  const real = await realpath(top);
  const [found, entered] = [new Set<string>(), new Set<string>()];

  async function add(path: string): Promise<void> {
    const entry = entered.has(path) ? undefined : await entryAt(join(top, path));
    if (!entry) return;
    entered.add(path);
    const target = await realpath(join(top, path)).catch(() => join(real, path));
    if (!isWithin(target, real)) throw new NotKeepable(`${path} leads out of the repo`);
    if (entry.isDirectory()) return search(path, 1, () => true);
    found.add(path);
    if (entry.isSymbolicLink()) await add(relative(real, target) || '.');
  }

  async function search(folder: string, depth: number, matches: (path: string) => boolean) {
    const entries = await readdir(join(top, folder), { withFileTypes: true }).catch(() => []);
    for (const entry of entries.filter(({ name }) => !NOT_SEARCHED.has(name))) {
      const path = posix.join(folder, entry.name);
      if (matches(path)) await add(path);
      else if (depth > 1 && entry.isDirectory()) await search(path, depth - 1, matches);
    }
  }

  for (const pattern of new Set(patterns)) {
    const { base, glob, isGlob } = picomatch.scan(pattern, { unescape: true });
    const depth = glob.includes('**') ? Infinity : glob.split('/').length;
    if (isGlob) await search(inRepo('.', base), depth, picomatch(pattern, { dot: true }));
    else await add(inRepo('.', pattern.replace(/\\(.)/g, '$1')));
  }
  return [...found].sort();
}
