// The unchanged lines between a file's hunks, which a patch leaves out.
import type { Hunk, Line } from '../diffs/patch.ts';
import type { ReviewedFile } from './files.ts';

/** git gives this many unchanged lines after a change, unless the file ends first. */
const CONTEXT = 3;

export interface Gap {
  /** The number of its first line on each side. */
  before: number;
  after: number;
  /** Unknown for the one after the last hunk, until the file has been read. */
  length: number | undefined;
}

const endOf = ({ before, after, lines }: Hunk) => ({
  before: before + lines.filter(({ kind }) => kind !== 'added').length,
  after: after + lines.filter(({ kind }) => kind !== 'removed').length,
});

/** The one before the hunk at `index`. `old` is the file as it was. */
export function gapAt({ hunks, status }: ReviewedFile, index: number, old?: string[]): Gap {
  const [previous, next] = [hunks[index - 1], hunks[index]];
  const start = previous ? endOf(previous) : { before: 1, after: 1 };
  if (status === 'added' || status === 'deleted') return { ...start, length: 0 };
  if (next) return { ...start, length: Math.max(0, next.before - start.before) };
  if (old) return { ...start, length: Math.max(0, old.length + 1 - start.before) };
  const mayGoOn = previous?.lines.slice(-CONTEXT).every(({ kind }) => kind === 'same');
  return { ...start, length: mayGoOn ? undefined : 0 };
}

const made = new WeakMap<string[], Map<number, Line[]>>();

/** The same objects each time, since their colours are kept with them. */
export function linesIn({ before, after, length = 0 }: Gap, old: string[]): Line[] {
  const known = made.get(old) ?? new Map<number, Line[]>();
  const lines =
    known.get(before) ??
    old
      .slice(before - 1, before - 1 + length)
      .map((text, at): Line => ({ kind: 'same', text, before: before + at, after: after + at }));
  made.set(old, known.set(before, lines));
  return lines;
}

/** A workspace's patch may start from work that its base commit lacks. Other lines would mislead. */
export const startsFrom = ({ hunks }: ReviewedFile, old: string[]) =>
  hunks.every(({ lines }) =>
    lines.every(({ before, text }) => {
      const other = before === undefined ? text : old[before - 1];
      return other?.trim() === text.trim() || /redacted/i.test(text + (other ?? ''));
    }),
  );
