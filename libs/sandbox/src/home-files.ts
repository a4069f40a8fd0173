import { createHash, randomUUID } from 'node:crypto';
import {
  closeSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, relative } from 'node:path';
import { z } from 'zod';
import { pathsIn, readText } from './files.ts';
import { isWithin, linkTarget } from './view/paths.ts';

/** What Bloom puts at one path of a HOME or a cache. */
export type HomeFile =
  | { link: string }
  | {
      text: string;
      isProgram?: boolean;
      /** Takes the owner's secrets out of this file, once a program has changed it. */
      clean?: (changed: string) => string;
    };

/** By their paths from the folder that they go in. */
export type HomeFiles = Record<string, HomeFile>;

/** A fingerprint of each file as Bloom left it. */
const Placed = z.record(z.string(), z.string());

/** How the system says that a program has put something in the way, or taken it away. */
const OBSTACLES = ['ELOOP', 'ENOTDIR', 'EISDIR', 'EACCES', 'EEXIST', 'ENOENT'];

/**
 * Programs look for `~/.npmrc` in their own HOME, so a granted path of the owner's home is linked
 * there. Where the HOME already has such a folder, what the granted one holds is linked into it.
 */
export function linkIntoHome(granted: string, ownerHome: string, home: string): void {
  if (granted === ownerHome || !isWithin(granted, ownerHome) || !existsSync(granted)) return;
  atPath(home, relative(ownerHome, granted), (path) => {
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (!found) symlinkSync(granted, path);
    else if (found.isDirectory()) {
      for (const part of pathsIn(granted)) linkIntoHome(part, ownerHome, home);
    }
  });
}

/**
 * Makes `root` hold these files, and removes those that an earlier call put there. A file that a
 * program has since changed is its own and stays, unless `overwrite` is set. A link to the same path
 * in `ownerHome` was made for another program's grant, and gives way.
 */
export function placeFiles(
  root: string,
  files: HomeFiles,
  { overwrite = false, ownerHome = '' } = {},
): void {
  // Beside the folder, and so out of its programs' reach.
  const record = `${root}.placed.json`;
  const before = readPlaced(record);
  const after: typeof before = {};
  for (const name of new Set([...Object.keys(before), ...Object.keys(files)])) {
    const wanted = files[name];
    if (wanted) after[name] = fingerprint(wanted);
    atPath(root, name, (path) => {
      const found = fileAt(path);
      if (found === 'other' || (found && fingerprint(found) === after[name])) return;
      const wasGranted = found && 'link' in found && found.link === join(ownerHome, name);
      if (!found || fingerprint(found) === before[name] || (wanted && (overwrite || wasGranted))) {
        return wanted ? replace(path, wanted) : rmSync(path, { force: true });
      }
      if ('link' in found || !wanted || 'link' in wanted) return;
      const text = wanted.clean?.(found.text) ?? found.text;
      if (text !== found.text) replace(path, { text });
    });
  }
  if (JSON.stringify(before) !== JSON.stringify(after)) {
    replace(record, { text: JSON.stringify(after) });
  }
}

function readPlaced(record: string) {
  try {
    return Placed.parse(JSON.parse(readText(record) ?? '{}'));
  } catch {
    // A power cut tore it. Every file then counts as changed, and is still cleaned.
    return {};
  }
}

const fingerprint = (file: HomeFile) =>
  'link' in file ? `link ${file.link}` : createHash('sha256').update(file.text).digest('hex');

function fileAt(path: string): HomeFile | 'other' | undefined {
  if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
  const link = linkTarget(path);
  if (link) return { link };
  const text = readText(path, { follow: false });
  return text === null ? 'other' : { text };
}

function replace(path: string, file: HomeFile): void {
  const draft = `${path}.${randomUUID()}`;
  if ('link' in file) symlinkSync(file.link, draft);
  else writeFileSync(draft, file.text, { flag: 'wx', mode: file.isProgram ? 0o700 : 0o600 });
  renameSync(draft, path);
}

/**
 * Makes the folders on the way to `name`, and gives `use` a path to it. `root` is an agent's: whatever
 * stands in the way is left alone, and never followed.
 */
export function atPath(root: string, name: string, use: (path: string) => void): void {
  const opened: number[] = [];
  function enter(folder: string): string {
    const handle = openSync(folder, constants.O_DIRECTORY | constants.O_NOFOLLOW);
    opened.push(handle);
    // Through the handle, since a running program could put a link in the folder's place.
    return process.platform === 'linux' ? `/proc/self/fd/${handle}` : folder;
  }
  try {
    let parent = enter(root);
    for (const folder of name.split('/').slice(0, -1)) {
      const path = join(parent, folder);
      if (!lstatSync(path, { throwIfNoEntry: false })) mkdirSync(path);
      parent = enter(path);
    }
    use(join(parent, basename(name)));
  } catch (error) {
    if (!OBSTACLES.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    for (const handle of opened) closeSync(handle);
  }
}
