// git's patches, and an agent's edits, as files of numbered lines.
import { parsePatch, structuredPatch, type StructuredPatch, type StructuredPatchHunk } from 'diff';

export interface Line {
  kind: 'added' | 'removed' | 'same';
  text: string;
  /** Its number in the old file. An added line has none. */
  before?: number;
  /** Its number in the new file. A removed line has none. */
  after?: number;
  /** It is the file's last, and no line break follows it. */
  unended?: boolean;
}

export interface Hunk {
  /** The number that its first line has, or would have, on each side. */
  before: number;
  after: number;
  lines: Line[];
}

export interface FileChange {
  path: string;
  /** Differs from `path` where the file was renamed. */
  oldPath: string;
  status: 'added' | 'deleted' | 'renamed' | 'changed';
  binary: boolean;
  /** Set where git's mode changed, as when a file is made executable. */
  modes?: { before: string; after: string };
  hunks: Hunk[];
  added: number;
  removed: number;
  /** git's own text for this file. */
  patch: string;
}

const KINDS: Record<string, Line['kind']> = { '+': 'added', '-': 'removed' };

function numbered({ oldStart, newStart, lines: texts }: StructuredPatchHunk): Hunk {
  const lines: Line[] = [];
  let [before, after] = [oldStart, newStart];
  for (const text of texts) {
    const last = lines.at(-1);
    if (text.startsWith('\\')) {
      if (last) last.unended = true;
      continue;
    }
    const kind = KINDS[text.charAt(0)] ?? 'same';
    lines.push({
      kind,
      text: text.slice(1),
      ...(kind !== 'added' && { before: before++ }),
      ...(kind !== 'removed' && { after: after++ }),
    });
  }
  return { before: oldStart, after: newStart, lines };
}

function described(file: StructuredPatch, patch: string): FileChange {
  const { isCreate, isDelete, isRename, oldMode, newMode } = file;
  const [oldPath = '', path = ''] = [
    isCreate ? file.newFileName : file.oldFileName,
    isDelete ? file.oldFileName : file.newFileName,
  ].map((name) => name?.slice('a/'.length));
  const hunks = file.hunks.map(numbered);
  const kinds = hunks.flatMap(({ lines }) => lines.map(({ kind }) => kind));
  return {
    path,
    oldPath,
    status: isCreate ? 'added' : isDelete ? 'deleted' : isRename ? 'renamed' : 'changed',
    binary: file.isBinary ?? false,
    ...(oldMode && newMode && { modes: { before: oldMode, after: newMode } }),
    hunks,
    added: kinds.filter((kind) => kind === 'added').length,
    removed: kinds.filter((kind) => kind === 'removed').length,
    patch,
  };
}

/**
 * Counts each hunk's lines again. A patch that was cut short, or in which a secret of several lines
 * was hidden, has fewer than its headers say, and the parser would refuse it.
 */
function recounted(patch: string): string {
  return patch.replace(
    /(?<=\n)@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@[^\n]*\n((?:[ +\\-][^\n]*\n)*)/g,
    (_, before: string, _old, after: string, _new, body: string) => {
      const signs = body.split('\n').map((line) => line.charAt(0));
      const side = (sign: string) => signs.filter((each) => each === sign || each === ' ').length;
      return `@@ -${before},${side('-')} +${after},${side('+')} @@\n${body}`;
    },
  );
}

/** Each line of a hunk starts with a sign, so a line that starts with `diff --git` is a header. */
export const filesIn = (patch: string): FileChange[] =>
  patch
    .split(/(?<=\n)(?=diff --git )/)
    .filter((part) => part.startsWith('diff --git '))
    .flatMap((part) => parsePatch(recounted(part)).map((file) => described(file, part)));

/** Beyond this many changed lines, finding the least change would freeze the page. */
const MOST_EDITS = 2000;

/** The lines between two texts. Their numbers count from the texts' own starts. */
export function hunksBetween(before: string, after: string): Hunk[] {
  const ended = (text: string) => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
  const options = { context: 3, maxEditLength: MOST_EDITS };
  const least = structuredPatch('', '', ended(before), ended(after), '', '', options);
  if (least) return least.hunks.map(numbered);
  const signed = (sign: string, text: string) =>
    ended(text)
      .split('\n')
      .slice(0, -1)
      .map((line) => sign + line);
  const lines = [...signed('-', before), ...signed('+', after)];
  return [numbered({ oldStart: 1, oldLines: 0, newStart: 1, newLines: 0, lines })];
}

/** Side by side: an unchanged line faces itself, and a removed one the line that took its place. */
export function pairsOf(lines: Line[]): [left?: Line, right?: Line][] {
  const pairs: [Line?, Line?][] = [];
  let unmatched = 0;
  for (const line of lines) {
    const waiting = pairs[unmatched];
    if (line.kind === 'removed') pairs.push([line, undefined]);
    else if (line.kind === 'same') unmatched = pairs.push([line, line]);
    else if (waiting) pairs[unmatched++] = [waiting[0], line];
    else unmatched = pairs.push([undefined, line]);
  }
  return pairs;
}
