export interface DiffLine {
  kind: 'file' | 'note' | 'added' | 'removed' | 'same';
  text: string;
  /** In the new file or, for a removed line, the old. */
  number?: number;
}

const KINDS = { '+': 'added', '-': 'removed', ' ': 'same' } as const;

/** git's patch as the rows of one list. Inside a hunk, a line that looks like a header is content. */
export function diffLines(patch: string): DiffLine[] {
  let hunk: { before: number; after: number } | null = null;
  return patch.split('\n').flatMap((line): DiffLine | [] => {
    if (line.startsWith('diff --git ')) {
      hunk = null;
      const names = line.slice('diff --git '.length);
      return { kind: 'file', text: /^"?a\/(.+?)"? "?b\/\1"?$/.exec(names)?.[1] ?? names };
    }
    const range = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    if (range) hunk = { before: Number(range[1]), after: Number(range[2]) };
    if (line === '' || (!hunk && /^(index|---|\+\+\+) /.test(line))) return [];
    const sign = line.charAt(0);
    if (!hunk || !(sign in KINDS)) return { kind: 'note', text: line };
    const kind = KINDS[sign as keyof typeof KINDS];
    const number = kind === 'removed' ? hunk.before : hunk.after;
    if (kind !== 'added') hunk.before++;
    if (kind !== 'removed') hunk.after++;
    return { kind, text: line, number };
  });
}
