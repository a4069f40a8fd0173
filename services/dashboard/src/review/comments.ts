// A person's comments on lines, and the one review that they make.
import type { Line } from '../diffs/patch.ts';

export interface Place {
  file: string;
  /** Unset for the file as a whole. */
  line?: {
    /** A removed line is numbered in the old file, and any other in the new one. */
    side: 'before' | 'after';
    number: number;
    /** What it said, by which it is found again after the agent has moved it. */
    text?: string;
  };
}

export interface Comment extends Place {
  id: string;
  path: string;
  text: string;
}

export const lineAt = ({ before = 0, after, text }: Line): Place['line'] =>
  after === undefined
    ? { side: 'before', number: before, text }
    : { side: 'after', number: after, text };

/** The line that a place means now, if it is among these. */
export function findLine({ line: place }: Place, lines: Line[]): Line | undefined {
  if (!place) return;
  const { side, number, text } = place;
  if (text === undefined) return lines.find((line) => line[side] === number);
  const distance = (line: Line) => Math.abs((line[side] ?? 0) - number);
  return lines
    .filter((line) => line[side] !== undefined && line.text === text)
    .sort((a, b) => distance(a) - distance(b))[0];
}

export const nameOf = ({ path, line }: Pick<Comment, 'path' | 'line'>) =>
  line ? `${path}:${line.number}${line.side === 'before' ? ' (a removed line)' : ''}` : path;

const LONGEST_QUOTE = 300;

function quoted(text: string): string {
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.trimEnd().slice(0, LONGEST_QUOTE)}\n${fence}`;
}

/** What the agent reads. Its first paragraph may become the title of a task. */
export function reviewText(summary: string, comments: Comment[]): string {
  const paths = [...new Set(comments.map(({ path }) => path))];
  const inOrder = paths.flatMap((path) =>
    comments
      .filter((comment) => comment.path === path)
      .sort((a, b) => (a.line?.number ?? 0) - (b.line?.number ?? 0)),
  );
  const more = paths.length > 3 ? ', and more' : '';
  return [
    summary.trim() || `Act on the review of ${paths.slice(0, 3).join(', ')}${more}`,
    ...inOrder.map((comment) => {
      const quote = comment.line?.text?.trim() ? [quoted(comment.line.text)] : [];
      return [`On ${nameOf(comment)}:`, ...quote, comment.text.trim()].join('\n');
    }),
  ].join('\n\n');
}
