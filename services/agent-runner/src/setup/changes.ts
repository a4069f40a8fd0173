// Finds what `setup` did in a folder, by comparing it with a note of how it was.
import type { BigIntStats } from 'node:fs';
import { lstat, readdir, readFile, utimes } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { fingerprint, NotKeepable } from './files.ts';

/** What installers of hooks write. The rest of a git directory belongs to one checkout's commit. */
const KEPT_OF_GIT = /^\.git\/(hooks|info)(\/|$)/;
const GIT_CONFIG = '.git/config';
const FILES_AT_ONCE = 16;

export interface Changes {
  /** Files that it edited, and files and whole folders that it added. */
  written: string[];
  /** How it found each of those, and each other file that it read. Null where there was nothing. */
  found: Record<string, string | null>;
}

const stampOf = ({ ino, mode, size, ctimeNs }: BigIntStats) => [ino, mode, size, ctimeNs].join();
const isGits = (path: string) => path.startsWith('.git/') && !KEPT_OF_GIT.test(path);

/** Every path below `top`, but those in folders that `enters` refuses. */
async function walk(
  top: string,
  enters: (path: string) => boolean,
  folder = '.',
): Promise<string[]> {
  const paths = [];
  for (const entry of await readdir(join(top, folder), { withFileTypes: true })) {
    const path = posix.join(folder, entry.name);
    paths.push([path], entry.isDirectory() && enters(path) ? await walk(top, enters, path) : []);
  }
  return paths.flat();
}

/**
 * Notes a folder as it is, and gives the function that says what has been done to it since. A read
 * shows in a file's time of access, on a disk that keeps those.
 */
export async function watch(top: string): Promise<() => Promise<Changes>> {
  const limit = pLimit(FILES_AT_ONCE);
  const statsOf = (path: string) => lstat(join(top, path), { bigint: true });
  const noted = await limit.map(await walk(top, () => true), async (path) => {
    const print = isGits(path) ? '' : await fingerprint(join(top, path));
    const first = await statsOf(path);
    // Linux notes a read only if the last one is older than the file's content.
    if (first.isFile() && !isGits(path)) await utimes(join(top, path), 0, first.mtime);
    return [path, { print, stats: await statsOf(path) }] as const;
  });
  const before = new Map(noted);

  return async () => {
    const paths = await walk(top, (path) => before.get(path)?.stats.isDirectory() ?? false);
    const now = new Set(paths);
    const gone = [...before.keys()].find((path) => !now.has(path));
    if (gone) throw new NotKeepable(`it deletes ${gone}`);
    const changes: Changes = { written: [], found: {} };
    await limit.map(paths, async (path) => {
      const [was, stats] = [before.get(path), await statsOf(path)];
      if (path === GIT_CONFIG || (was?.stats.isDirectory() && stats.isDirectory())) return;
      const isTouched = !was || stampOf(was.stats) !== stampOf(stats);
      if (isTouched && (isGits(path) || was?.stats.isDirectory() || (was && stats.isDirectory())))
        throw new NotKeepable(`it changes ${path}`);
      const wasRead = stats.isFile() && stats.atimeNs !== was?.stats.atimeNs;
      if (isTouched || (wasRead && !path.startsWith('.git/')))
        changes.found[path] = was?.print ?? null;
      if (isTouched && was?.print !== (await fingerprint(join(top, path))))
        changes.written.push(path);
    });
    return changes;
  };
}

/**
 * The same for a checkout's git config, which differs from one checkout to the next, and so cannot
 * be copied. Gives the keys that were set, with their values.
 */
export async function watchGitConfig(top: string): Promise<() => Promise<[string, string][]>> {
  const file = join(top, GIT_CONFIG);
  const before = await readFile(file, 'utf8');
  return async () => {
    if (!(await lstat(file)).isFile()) throw new NotKeepable(`it replaces ${GIT_CONFIG}`);
    const after = await readFile(file, 'utf8');
    if (after === before) return [];
    const [old, next] = await Promise.all([settingsIn(before), settingsIn(after)]);
    const added = next.filter(
      ([key, value]) => !old.some((it) => it[0] === key && it[1] === value),
    );
    const countOf = (key: string) => next.filter((it) => it[0] === key).length;
    if (old.some(([key]) => countOf(key) === 0) || added.some(([key]) => countOf(key) > 1))
      throw new NotKeepable(`it does more to ${GIT_CONFIG} than set keys`);
    return added;
  };
}

/** git reads only the text that it is given, and so runs nothing of the checkout's. */
async function settingsIn(input: string): Promise<[string, string][]> {
  const args = ['config', '--file', '-', '--no-includes', '--null', '--list'];
  const { stdout } = await execa('git', args, { input, cwd: '/' });
  return stdout
    .split('\0')
    .filter(Boolean)
    .map((setting) => {
      const [key = '', ...lines] = setting.split('\n');
      return [key, lines.length > 0 ? lines.join('\n') : 'true'];
    });
}
