import type { Redact } from '@bloom/sandbox';
import type { Repository } from '../repository/repository.ts';
import type { TreeEntry } from '../repository/trees.ts';

const LARGEST_FILE_BYTES = 1024 * 1024;

/** A section for each file, for a model to read. The limits are in characters, and each cut is named. */
export async function quoteFiles(
  repository: Repository,
  files: TreeEntry[],
  limits: { file: number; all: number },
  redact: Redact,
): Promise<string[]> {
  const sections = [];
  let room = limits.all;
  for (const [at, { id, path }] of files.entries()) {
    if (room <= 0) return [...sections, `[${files.length - at} more such files are not shown]`];
    const tooLarge = Number(await repository.git(['cat-file', '-s', id])) > LARGEST_FILE_BYTES;
    const text = tooLarge
      ? '[too large to show]'
      : redact((await repository.git(['cat-file', 'blob', id])).replaceAll('\r\n', '\n').trim());
    const left = text.length - limits.file;
    const shown = left > 0 ? `${text.slice(0, limits.file)}\n[${left} more characters]` : text;
    const section = `## File ${path}\n\n${shown}`;
    sections.push(section);
    room -= section.length;
  }
  return sections;
}
