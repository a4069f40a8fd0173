import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Reading } from '@bloom/contracts';
import { ImageAllowance, imageTypeOf } from '@bloom/plan-file';
import { withScratchFile } from '../disk.ts';
import type { Repository } from '../repository/repository.ts';
import type { PinnedCommit } from './pinned-commit.ts';

export const LARGEST_FILE_BYTES = 5_000_000;
const LONGEST_LINE = 1000;

/** By way of a file, since git's output is read as text. */
export const bytesOf = (repository: Repository, id: string) =>
  withScratchFile(async (file) => {
    const folder = dirname(file);
    const where = ['-C', folder, `--git-dir=${repository.gitDir}`];
    return readFile(join(folder, await repository.git([...where, 'unpack-file', id])));
  });

/** A file's lines, redacted. Null where it is not text. */
export function linesIn({ redact }: PinnedCommit, bytes: Buffer): string[] | null {
  if (bytes.includes(0)) return null;
  const lines = redact(new TextDecoder().decode(bytes)).split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export const cutLine = (line: string, longest = LONGEST_LINE) =>
  line.length > longest
    ? `${line.slice(0, longest).replace(/[\uD800-\uDBFF]$/, '')} [${line.length - longest} more characters]`
    : line;

/** A file that is not text. */
export async function readBinary(path: string, bytes: Buffer): Promise<Reading> {
  const mediaType = await imageTypeOf(bytes);
  if (!mediaType) return { text: `${path} is not UTF-8 text, and cannot be shown.` };
  const refusal = await new ImageAllowance().take(bytes.length, () => bytes);
  if (refusal) return { text: `${path} is an image that cannot be shown: ${refusal}.` };
  return { text: `${path} is an image.`, image: { mediaType, base64: bytes.toString('base64') } };
}
