import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const MAX_TEXT_BYTES = 1024 * 1024;

/**
 * A small text file, with no BOM and with `\n` ending its lines. Null for anything else: an agent
 * may have put a pipe that never ends in its place.
 */
export function readText(path: string, { follow = true } = {}): string | null {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_NONBLOCK | (follow ? 0 : constants.O_NOFOLLOW));
    const stats = fstatSync(file);
    if (!stats.isFile() || stats.size > MAX_TEXT_BYTES) return null;
    return new TextDecoder().decode(readFileSync(file)).replace(/\r\n?/g, '\n');
  } catch {
    return null;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The paths in a folder whose names have this shape. A folder that is not there has none. */
export function pathsIn(folder: string, shape = /./): string[] {
  try {
    const names = readdirSync(folder).filter((name) => shape.test(name));
    return names.sort().map((name) => join(folder, name));
  } catch {
    return [];
  }
}
