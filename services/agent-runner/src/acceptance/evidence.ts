// The files that a check leaves in `$BLOOM_EVIDENCE`.
import { isUtf8 } from 'node:buffer';
import { lstat, readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Check, CheckRun } from '@bloom/contracts';
import { type EventLog, getBlob } from '@bloom/event-log';
import { ImageAllowance, imageTypeOf } from '@bloom/plan-file';
import type { Redact } from '@bloom/sandbox';

const MAX_FILES = 20;
const MAX_BYTES = 20 * 2 ** 20;

export interface Evidence {
  files: { name: string; bytes: Buffer }[];
  /** A line for each kind of thing that was left out. */
  notes: string[];
}

/** Links are never followed, as the check could point one at any file of the machine. */
async function filesIn(folder: string): Promise<string[]> {
  if (!(await lstat(folder).catch(() => null))?.isDirectory()) return [];
  const found: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    found.push(...(entry.isFile() ? [path] : await filesIn(path)));
  }
  return found.sort();
}

/** Call it once the check's processes have ended. */
export async function gatherEvidence(folder: string, redact: Redact): Promise<Evidence> {
  const files: Evidence['files'] = [];
  const notes = new Set<string>();
  let room = MAX_BYTES;
  for (const path of await filesIn(folder)) {
    const { size } = await lstat(path);
    if (files.length === MAX_FILES || size > room) {
      notes.add(`Some of its files were not kept: a run keeps ${MAX_FILES}, of 20 MB in all.`);
      continue;
    }
    const [name, bytes] = [redact(relative(folder, path)), await readFile(path)];
    const isText = isUtf8(bytes);
    const text = bytes.toString(isText ? 'utf8' : 'latin1');
    if (!isText && !(await imageTypeOf(bytes)) && redact(text) !== text) {
      notes.add(`${name} was not kept, as it holds a secret.`);
      continue;
    }
    room -= size;
    files.push({ name, bytes: isText ? Buffer.from(redact(text)) : bytes });
  }
  return { files, notes: [...notes] };
}

/** The images that failing runs left, as many as a model takes. */
export async function screenshotsOf(log: EventLog, checks: (Check & { now: CheckRun })[]) {
  const allowance = new ImageAllowance();
  const images = [];
  for (const { id, now } of checks) {
    for (const { name, content } of now.files) {
      const bytes = await getBlob(log, content);
      const mediaType = await imageTypeOf(bytes);
      if (!mediaType || (await allowance.take(bytes.length, () => bytes))) continue;
      images.push({ path: `${id}/${name}`, mediaType, base64: bytes.toString('base64') });
    }
  }
  return images;
}
