import { readlinkSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Whether `path` is `folder` or lies in it. Both are absolute and normal; links are not followed. */
export const isWithin = (path: string, folder: string) =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

export const isWithinAny = (path: string, folders: readonly string[]) =>
  folders.some((folder) => isWithin(path, folder));

/** The folder, then each that holds it. */
export function upwardsFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upwardsFrom(dirname(folder))];
}

/** As many links as Linux follows in one path. */
export const MAX_LINKS = 40;

/** Every folder and link that the system looks at to reach an absolute path, and where it ends. */
export function pathsOnWay(path: string): string[] {
  const [names, passed] = [path.split('/'), ['/']];
  let [reached, followed] = ['/', 0];
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const next = join(reached, name);
    passed.push(next);
    const target = followed < MAX_LINKS ? linkTarget(next) : null;
    if (!target) reached = next;
    else {
      followed++;
      if (target.startsWith('/')) reached = '/';
      names.unshift(...target.split('/'));
    }
  }
  return passed;
}

/** Null where the path leads to nothing that this user can reach. */
export function realPath(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

/** What a link holds, or null where the path is no link. */
export function linkTarget(path: string): string | null {
  try {
    return readlinkSync(path);
  } catch {
    return null;
  }
}
