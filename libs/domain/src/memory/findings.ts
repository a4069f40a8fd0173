// Tells, with no model, whether two reviews found the same thing.
import { token } from '@bloom/contracts';

/** A file's name and a line's number say where a fault is, and not what it is. */
const PLACE = /\S*[/\\]\S*|\S+\.\p{L}{1,5}\b(:\d+)*/gu;
/** In scripts that put no spaces between words, a pair of letters stands for one. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}|[\p{L}\p{M}]{3,}/gu;
const FILLERS = new Set(
  'the and but for are was were has have had this that these those with from into its not does should must there which when than then also'.split(
    ' ',
  ),
);
/** So that "test", "tests" and "tested" are closer than other words. */
const ENDING = /(?<=\p{L}{3})(ing|ed|es|e|s)$/u;

const MOST_WORDS = 60;
const FEWEST_SHARED = 3;
const LEAST_OVERLAP = 0.6;

/** Hashed, so that the memory keeps no wording of a finding that never recurs. */
export function wordsOf(finding: string): string[] {
  const words = finding.toLowerCase().replace(PLACE, ' ').match(WORD) ?? [];
  const stems = words.filter((word) => !FILLERS.has(word)).map((word) => word.replace(ENDING, ''));
  return [...new Set(stems)].slice(0, MOST_WORDS).map((stem) => token(stem, 6));
}

export function areAlike(one: readonly string[], other: readonly string[]): boolean {
  const shared = one.filter((word) => other.includes(word)).length;
  return shared >= FEWEST_SHARED && (2 * shared) / (one.length + other.length) >= LEAST_OVERLAP;
}
