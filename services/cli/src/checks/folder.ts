// Writes files whose names came from an agent into a folder that may hold the user's own.
import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CliError, UsageError } from '../terminal/index.ts';

export interface NewFile {
  /** Inside the folder, with `/` between its parts. */
  path: string;
  bytes: Buffer;
  isExecutable?: boolean;
}

/** The SHA-256 of each file that Bloom wrote before, by its path. */
export type Written = Record<string, string>;

export const hashOf = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

const inTheWay = (path: string, why: string) =>
  new CliError(`${path} ${why}, so nothing was written. Move it, or choose another folder.`);

/** The hash of the file that is at `path`, if one is. No link is followed: it could lead outside. */
function hashAt(folder: string, path: string): string | undefined {
  const parts = path.split('/');
  if (parts.some((part) => /^\.{0,2}$|^\.git$/i.test(part)))
    throw new CliError(`${JSON.stringify(path)} is no safe name, so nothing was written.`);
  for (const at of parts.keys()) {
    const place = join(folder, ...parts.slice(0, at + 1));
    const stats = lstatSync(place, { throwIfNoEntry: false });
    if (!stats) return;
    const isLast = at === parts.length - 1;
    if (!(isLast ? stats.isFile() : stats.isDirectory())) throw inTheWay(place, 'is in the way');
  }
  return hashOf(readFileSync(join(folder, path)));
}

/**
 * Writes `files` in place of those `before`, and gives their full paths. It replaces or removes
 * only a file that is as Bloom wrote it. If any other is in the way, it changes nothing.
 */
export function writeFiles(folder: string, files: NewFile[], before: Written = {}): string[] {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new UsageError(`${folder} is not a folder.`);
  for (const { path, bytes } of files) {
    if ([undefined, hashOf(bytes), before[path]].includes(hashAt(folder, path))) continue;
    const why = path in before ? 'has been edited' : 'is there already';
    throw inTheWay(join(folder, path), why);
  }
  const old = Object.keys(before).filter((path) => hashAt(folder, path) === before[path]);
  for (const path of [...old, ...files.map(({ path }) => path)])
    rmSync(join(folder, path), { force: true });
  return files.map(({ path, bytes, isExecutable }) => {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    // `wx`, for two names that this file system takes for one.
    writeFileSync(file, bytes, { mode: isExecutable ? 0o777 : 0o666, flag: 'wx' });
    return file;
  });
}
