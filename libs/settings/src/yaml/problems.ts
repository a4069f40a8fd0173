import { closest, distance } from 'fastest-levenshtein';

/** Something wrong at one place in a file. An error stops the file from being used. */
export interface FileProblem {
  severity: 'error' | 'warning';
  file: string;
  line: number;
  column: number;
  message: string;
  /** What to do about it. */
  hint?: string;
}

export const isError = (problem: FileProblem) => problem.severity === 'error';

export const byPosition = (a: FileProblem, b: FileProblem) =>
  a.line - b.line || a.column - b.column;

/** One line, in the form that editors and terminals turn into a link. */
export function describeProblem({ file, line, column, severity, message, hint }: FileProblem) {
  return `${file}:${line}:${column}: ${severity}: ${message}${hint ? ` ${hint}` : ''}`;
}

const fold = (word: string) =>
  word
    .slice(0, 200)
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');

/** The candidate that `word` is probably a misspelling of, if any is close enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const spellings = new Map([...candidates].map((candidate) => [fold(candidate), candidate]));
  if (spellings.size === 0) return undefined;
  const typed = fold(word);
  const best = closest(typed, [...spellings.keys()]);
  if (distance(typed, best) <= Math.max(2, typed.length / 3)) return spellings.get(best);
  return [...spellings].find(([spelling]) => typed.length > 3 && spelling.includes(typed))?.[1];
}
