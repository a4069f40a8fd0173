export interface DiffPart {
  text: string;
  /** The `diff --git` line of the file that this part begins in the middle of. */
  continues: string | null;
}

/** Each begins with its `diff --git` line. A changed line cannot, as it starts with a sign. */
export const filesOf = (diff: string): string[] => diff.split(/(?<=\n)(?=diff --git )/);

/**
 * Parts of at most `maxBytes` that, joined, are the whole diff. It is cut between files where it
 * can be, then between lines, and inside a line only where that alone is too long.
 */
export function splitDiff(diff: string, maxBytes: number): DiffPart[] {
  const parts: DiffPart[] = [];
  let room = 0;
  for (const file of filesOf(diff)) {
    const [header = ''] = file.split('\n', 1);
    for (const [index, text] of piecesOf(file, maxBytes).entries()) {
      const size = Buffer.byteLength(text);
      const last = parts.at(-1);
      if (last && size <= room) {
        last.text += text;
        room -= size;
      } else {
        parts.push({ text, continues: index > 0 ? header : null });
        room = maxBytes - size;
      }
    }
  }
  return parts;
}

function piecesOf(file: string, maxBytes: number): string[] {
  const fits = (text: string) => Buffer.byteLength(text) <= maxBytes;
  if (fits(file)) return [file];
  // No character takes more than four bytes.
  const run = new RegExp(`[^]{1,${Math.floor(maxBytes / 4)}}`, 'gu');
  return file.split(/(?<=\n)/).flatMap((line) => (fits(line) ? line : (line.match(run) ?? [])));
}

/** The file that one of `filesOf` leaves behind. */
export const pathOf = (file: string): string | undefined =>
  /^diff --git .* "?b\/(.*?)"?\n/.exec(file)?.[1];

/** Puts each line's place in the new file before it, since a model counts lines badly. */
export function numberLines(diff: string): string {
  let next: number | null = null;
  const lines = diff.split('\n').map((line) => {
    const hunk = /^@@ -\S+ \+(\d+)/.exec(line);
    if (hunk) next = Number(hunk[1]);
    else if (line.startsWith('diff --git ')) next = null;
    else if (next !== null && /^[ +]/.test(line)) return `${next++} ${line}`;
    return line;
  });
  return lines.join('\n');
}
