import { posix } from 'node:path';
import { slug } from '@bloom/contracts';

export const MOST_RECORDS = 1000;
export const MOST_RECORD_BYTES = 128 * 1024;

const OWN_FOLDER = 'docs/decisions';

/** `adrDir` is the text of `.adr-dir`, in which adr-tools names its folder. */
export function foldersOfRecords(adrDir = ''): string[] {
  const usual = [OWN_FOLDER, 'docs/adr', 'doc/adr'];
  const named = posix.normalize(adrDir.trim().replaceAll('\\', '/')).replace(/\/$/, '');
  const inRepo = adrDir.trim() !== '' && !/^(\/|\.\.(\/|$)|$)|\p{Cc}/u.test(named);
  return inRepo && !usual.includes(named) ? [...usual, named] : usual;
}

export const asId = (number: string | number) => String(Number(number)).padStart(4, '0');

/** As `2024-05-01-use-a-queue.md` or `20240501-use-a-queue.md`. */
export const isNamedByDate = (path: string) =>
  /^\d{4}(-\d\d-\d\d|\d{4}).*\.(md|markdown)$/i.test(posix.basename(path));

/** Null for a file that is not named as a record. One that begins with a date has no number. */
export function idOf(path: string): string | null {
  const name = posix.basename(path);
  if (isNamedByDate(name) || /^0+[-_](adr[-_])?template\.md$/i.test(name)) return null;
  const number = /^(?:adr[-_ ]?)?(\d{1,6})(?:[-_ .].*)?\.(?:md|markdown)$/i.exec(name)?.[1];
  return number === undefined ? null : asId(number);
}

/** One above the highest, whether or not that file can be read. Gaps stay. */
export const nextId = (paths: readonly string[]) =>
  asId(paths.reduce((most, path) => Math.max(most, Number(idOf(path))), 0) + 1);

export const pathFor = (id: string, title: string) => `${OWN_FOLDER}/${id}-${slug(title, 56)}.md`;
