import { type CodeToolInput, MAX_TOOL_CHARACTERS, type Reading } from '@bloom/contracts';
import { sizesOf, SUBMODULE } from '../repository/trees.ts';
import { bytesOf, cutLine, LARGEST_FILE_BYTES, linesIn, readBinary } from './files.ts';
import { BadCall, entriesAt, type PinnedCommit, tidyPath } from './pinned-commit.ts';

const LINK = '120000';
/** Leaves room for the heading and the way on. */
const ROOM = MAX_TOOL_CHARACTERS - 5000;

export async function readFile(
  pinned: PinnedCommit,
  { path: given, from = 1, to = Infinity }: CodeToolInput<'read_file'>,
): Promise<Reading> {
  const path = tidyPath(given);
  const entry = entriesAt(pinned, path).find((each) => each.path === path);
  if (!entry) throw new BadCall(`${path || 'That'} is a folder. Use list_files.`);
  if (entry.mode === SUBMODULE)
    return { text: `${path} is a submodule at ${entry.id}. Its files are in another repo.` };
  const size = (await sizesOf(pinned.repository, [entry.id])).get(entry.id) ?? 0;
  if (size > LARGEST_FILE_BYTES)
    throw new BadCall(`${path} is over ${LARGEST_FILE_BYTES / 1e6} MB, the most that is read.`);

  const bytes = await bytesOf(pinned.repository, entry.id);
  const lines = linesIn(pinned, bytes);
  if (entry.mode === LINK) return { text: `${path} is a link to ${lines?.join('')}.` };
  if (!lines) return readBinary(path, bytes);
  if (lines.length === 0) return { text: `${path} is empty.` };
  if (from > lines.length) throw new BadCall(`${path} has only ${lines.length} lines.`);
  if (to < from) throw new BadCall('`to` is before `from`.');

  const end = Math.min(to, lines.length);
  const shown = [];
  for (let at = from, room = ROOM; at <= end && room > 0; at++) {
    const line = `${at}\t${cutLine(lines[at - 1] ?? '')}`;
    shown.push(line);
    room -= line.length + 1;
  }
  const last = from + shown.length - 1;
  const more = last < end ? [`[No more fits. Go on with from: ${last + 1}.]`] : [];
  const heading = `${path}, lines ${from} to ${last} of ${lines.length}`;
  return { text: [heading, ...shown, ...more].join('\n') };
}

/** All of a text file's lines, or null. */
export async function linesAt(pinned: PinnedCommit, path: string): Promise<string[] | null> {
  const entry = pinned.entries.find((each) => each.path === path && each.mode !== SUBMODULE);
  const size = entry && (await sizesOf(pinned.repository, [entry.id])).get(entry.id);
  if (!entry || size === undefined || size > LARGEST_FILE_BYTES) return null;
  return linesIn(pinned, await bytesOf(pinned.repository, entry.id));
}
