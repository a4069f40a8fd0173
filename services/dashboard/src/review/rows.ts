// A whole review as the rows of one list, so that only those in view need be in the page.
import { type Line, pairsOf } from '../diffs/patch.ts';
import { findLine, type Place } from './comments.ts';
import type { ReviewedFile } from './files.ts';
import type { Finding } from './findings.ts';
import { gapAt, linesIn } from './gaps.ts';

type Content =
  | { kind: 'file' }
  | { kind: 'note'; text: string }
  | { kind: 'gap'; gap: number; hidden: number | undefined }
  /** One line, or two side by side. `run` holds them, and gives them their colour. */
  | { kind: 'lines'; lines: (Line | undefined)[]; run: Line[] }
  | { kind: 'finding'; finding: Finding; isAtLine: boolean }
  | { kind: 'comment'; id: string; isAtLine: boolean };

/** `head` is the index of its file's own row. */
export type Row = Content & { key: string; file: ReviewedFile; head: number };

/** What has been opened of one file's gaps. */
export interface Opened {
  old: string[];
  /** By gap: how many lines are shown at its top, and at its bottom. */
  shown: Record<number, { top: number; bottom: number }>;
}

export interface View {
  sideBySide: boolean;
  isFolded: (file: ReviewedFile) => boolean;
  openedOf: (file: ReviewedFile) => Opened | undefined;
  notesOf: (file: ReviewedFile) => string[];
  findings: Finding[];
  comments: (Place & { id: string })[];
}

type Keyed = Content & { key: string };

function factsOf({ binary, modes, hunks, status, oldPath }: ReviewedFile): string[] {
  const facts = [
    status === 'renamed' && `Renamed from ${oldPath}.`,
    modes && `Its mode changes from ${modes.before} to ${modes.after}.`,
    binary && 'This is not text, so it has no lines to show.',
  ].filter((fact) => typeof fact === 'string');
  return facts.length + hunks.length > 0 ? facts : ['This file is empty.'];
}

function codeOf(file: ReviewedFile, view: View): Keyed[] {
  const isSplit = view.sideBySide && file.status !== 'added' && file.status !== 'deleted';
  const rowsOf = (lines: Line[], run: Line[]) =>
    (isSplit ? pairsOf(lines) : lines.map((line) => [line])).map((sides): Keyed => {
      const { before, after } = sides[1] ?? sides[0] ?? {};
      return { kind: 'lines', key: `${before} ${after}`, lines: sides, run };
    });
  const opened = view.openedOf(file);

  function gapRows(index: number): Keyed[] {
    const gap = gapAt(file, index, opened?.old);
    if (gap.length === 0) return [];
    const row = { kind: 'gap', key: `gap ${index}`, gap: index } as const;
    if (!opened) return [{ ...row, hidden: gap.length }];
    const lines = linesIn(gap, opened.old);
    const { top, bottom } = opened.shown[index] ?? { top: 0, bottom: 0 };
    const hidden = lines.length - top - bottom;
    if (hidden <= 0) return rowsOf(lines, lines);
    const [first, last] = [lines.slice(0, top), lines.slice(top + hidden)];
    return [...rowsOf(first, lines), { ...row, hidden }, ...rowsOf(last, lines)];
  }

  if (file.hunks.length === 0) return [];
  return [
    ...file.hunks.flatMap(({ lines }, index) => [...gapRows(index), ...rowsOf(lines, lines)]),
    ...gapRows(file.hunks.length),
  ];
}

/** A finding or a comment follows its line. One whose line is not shown comes first in its file. */
function bodyOf(file: ReviewedFile, view: View): Keyed[] {
  const code = codeOf(file, view);
  const shown = code.flatMap((row) =>
    row.kind === 'lines' ? row.lines.flatMap((line) => line ?? []) : [],
  );
  const remarks = new Map<Line | undefined, Keyed[]>();
  function add(place: Place, rowOf: (isAtLine: boolean) => Keyed) {
    if (place.file !== file.id) return;
    const line = findLine(place, shown);
    remarks.set(line, [...(remarks.get(line) ?? []), rowOf(line !== undefined)]);
  }
  for (const [index, finding] of view.findings.entries())
    add(finding, (isAtLine) => ({ kind: 'finding', key: `finding ${index}`, finding, isAtLine }));
  for (const { id, ...place } of view.comments)
    add(place, (isAtLine) => ({ kind: 'comment', key: id, id, isAtLine }));

  const under = (row: Keyed) =>
    row.kind === 'lines' && remarks.size > 0
      ? [...new Set(row.lines)].flatMap((line) => (line && remarks.get(line)) ?? [])
      : [];
  const notes = [...factsOf(file), ...view.notesOf(file)];
  return [
    ...notes.map((text): Keyed => ({ kind: 'note', key: text, text })),
    ...(remarks.get(undefined) ?? []),
    ...code.flatMap((row) => [row, ...under(row)]),
  ];
}

export function rowsOf(files: ReviewedFile[], view: View): Row[] {
  const rows: Row[] = [];
  for (const file of files) {
    const head = rows.length;
    rows.push({ kind: 'file', key: file.id, file, head });
    if (view.isFolded(file)) continue;
    for (const row of bodyOf(file, view))
      rows.push({ ...row, key: `${file.id}\0${row.key}`, file, head });
  }
  return rows;
}
