import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ImageType, type Reading } from '@bloom/contracts';
import { fileTypeFromBuffer } from 'file-type';
import { withScratchFile } from '../disk.ts';
import type { Repository } from '../repository/repository.ts';
import type { PinnedCommit } from './pinned-commit.ts';

export const LARGEST_FILE_BYTES = 5_000_000;
/** As base64, that is the 5 MB that the model APIs take. */
const LARGEST_IMAGE_BYTES = 3_700_000;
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

export async function imageIn(bytes: Buffer): Promise<Reading['image']> {
  const mediaType = ImageType.safeParse((await fileTypeFromBuffer(bytes))?.mime).data;
  const fits = bytes.length <= LARGEST_IMAGE_BYTES;
  return mediaType && fits ? { mediaType, base64: bytes.toString('base64') } : undefined;
}
