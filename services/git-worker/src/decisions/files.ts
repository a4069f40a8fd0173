import { randomUUID } from 'node:crypto';
import {
  foldersOfRecords,
  idOf,
  isNamedByDate,
  MOST_RECORD_BYTES,
  MOST_RECORDS,
} from '@bloom/decisions';
import { splitNul } from '@bloom/git';
import type { Repository } from '../repository/repository.ts';
import type { TreeEntry } from '../repository/trees.ts';

export type RecordFile = TreeEntry & { bytes: number };

const ADR_DIR = '.adr-dir';

async function listFiles(repository: Repository, commit: string, paths: string[]) {
  const listing = await repository.git(['ls-tree', '-l', '-z', commit, '--', ...paths], {
    env: { GIT_LITERAL_PATHSPECS: '1' },
  });
  return splitNul(listing).map((line): RecordFile => {
    const tab = line.indexOf('\t');
    const [mode = '', , id = '', bytes] = line.slice(0, tab).split(/ +/);
    return { mode, id, bytes: Number(bytes), path: line.slice(tab + 1) };
  });
}

const isReadable = ({ mode, bytes }: RecordFile) =>
  mode.startsWith('100') && bytes <= MOST_RECORD_BYTES;

/** All that the folders of records hold. */
export async function listFolders(repository: Repository, commit: string) {
  const within = (folders: string[]) => folders.map((folder) => `${folder}/`);
  let files = await listFiles(repository, commit, [ADR_DIR, ...within(foldersOfRecords())]);
  const pointer = files.find((file) => file.path === ADR_DIR && isReadable(file));
  if (pointer) {
    const named = await repository.git(['cat-file', 'blob', pointer.id]);
    files = await listFiles(repository, commit, within(foldersOfRecords(named.slice(0, 1000))));
  }
  return files;
}

/** Everything that is named as a record, readable or not, in the order of its numbers. */
export function namedAsRecords(files: RecordFile[]) {
  const number = ({ path }: RecordFile) => Number(idOf(path));
  return files.filter(({ path }) => idOf(path) !== null).sort((a, b) => number(a) - number(b));
}

export const listRecordFiles = async (repository: Repository, commit: string) =>
  namedAsRecords(await listFolders(repository, commit));

/** Why a file outside `withinLimits` is not read. Nothing for a folder, a template or a README. */
export function whyNotRead({ path, mode, bytes }: RecordFile): string | undefined {
  if (!/^1[02]0/.test(mode)) return undefined;
  if (isNamedByDate(path)) return 'It is named by its date. Begin its name with a number, as 0007.';
  if (idOf(path) === null) return undefined;
  if (mode === '120000') return 'It is a link. Commit the file itself here.';
  if (bytes > MOST_RECORD_BYTES) return `It is over ${MOST_RECORD_BYTES / 1024} KB. Shorten it.`;
  return `Only the ${MOST_RECORDS} highest numbers are read.`;
}

/** Past the limit, the newest are kept. */
export const withinLimits = (files: RecordFile[]) => files.filter(isReadable).slice(-MOST_RECORDS);

/** Each file's text to its last byte, from one git. */
export async function readFiles(repository: Repository, files: RecordFile[]) {
  if (files.length === 0) return [];
  // Sizes count bytes, which bad UTF-8 would put out of step, so a mark parts the files instead.
  // Asked for as a last object, the mark is printed once more, and closes the last file.
  const mark = `mark-${randomUUID()}`;
  const input = `${[...files.map(({ id }) => id), mark].join('\n')}\n`;
  const output = await repository.git(['cat-file', `--batch=${mark}`], { input });
  const texts = `\n${output}`.split(`\n${mark}`).slice(1);
  return files.map((file, at) => ({ ...file, text: texts[at]?.slice(1) ?? '' }));
}
