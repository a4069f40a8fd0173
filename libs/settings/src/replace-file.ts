import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';

/**
 * A reader sees the old text or the new, never a part. A symbolic link and the mode are kept. False,
 * with nothing written, where the file no longer holds `expected`: someone has saved it meanwhile.
 */
export function replaceFile(
  file: string,
  text: string,
  { expected, keepInode }: { expected?: string; keepInode?: boolean } = {},
): boolean {
  const exists = existsSync(file);
  const target = exists ? realpathSync(file) : file;
  const draft = `${target}.${randomUUID()}.tmp`;
  const mode = exists ? statSync(target).mode : undefined;
  // Or each try at a read-only file would leave its draft behind.
  if (exists && keepInode) accessSync(target, constants.W_OK);
  try {
    writeFileSync(draft, text, { flush: true, mode });
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
  // The umask has narrowed it.
  if (mode !== undefined) chmodSync(draft, mode);
  // After the slow write, so that an editor has the least time to slip in.
  if (expected !== undefined && textOrEmpty(target) !== expected) {
    rmSync(draft);
    return false;
  }
  if (keepInode) {
    overwrite(target, Buffer.from(text));
    rmSync(draft);
  } else renameSync(draft, target);
  return true;
}

/**
 * For a file that a sandbox has mounted read-only: a rename would drop the mount. One write covers
 * all of the old text, and the draft outlives it, in case the power fails.
 */
function overwrite(file: string, bytes: Buffer): void {
  const padding = Buffer.alloc(Math.max(0, statSync(file).size - bytes.length), '\n');
  writeFileSync(file, Buffer.concat([bytes, padding]), { flag: 'r+', flush: true });
  if (padding.length > 0) truncateSync(file, bytes.length);
}

export const textOrEmpty = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : '');
