import { stripVTControlCharacters } from 'node:util';

/** Control characters but tab and newline, and the marks that reorder what is shown. */
const UNSAFE = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const WIDE =
  /\p{Emoji_Presentation}|\ufe0f|[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\u{20000}-\u{3fffd}]/u;
const ASCII = /^[ -~]*$/;

/** Text from people, models and agents stays text: it cannot move the cursor or retitle a window. */
export const safe = (text: string) => stripVTControlCharacters(text).replace(UNSAFE, '');

export const oneLine = (text: string) => safe(text).replace(/\s+/g, ' ').trim();

let segmenter: Intl.Segmenter | undefined;
const graphemes = (text: string) =>
  Array.from((segmenter ??= new Intl.Segmenter()).segment(text), ({ segment }) => segment);
const cells = (grapheme: string) => (WIDE.test(grapheme) ? 2 : 1);

/** How many columns a line takes. */
export function widthOf(line: string): number {
  return ASCII.test(line) ? line.length : graphemes(line).reduce((sum, g) => sum + cells(g), 0);
}

/** Cuts a line to `width` columns, marking the cut. */
export function clip(line: string, width: number): string {
  if (widthOf(line) <= width) return line;
  let left = width - 1;
  const kept = graphemes(line).filter((grapheme) => (left -= cells(grapheme)) >= 0);
  return `${kept.join('')}…`;
}

export const indent = (text: string, by = '  ') => text.replace(/^(?=.)/gm, by);

export const dollars = (usd: number) => (usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`);

/** `counted(2, 'task')` is "2 tasks". */
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const pair = (large: number, unit: string, small: number, smallUnit: string) =>
    `${Math.floor(large)}${unit}${String(Math.floor(small) % 60).padStart(2, '0')}${smallUnit}`;
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return pair(seconds / 60, 'm', seconds, 's');
  return pair(seconds / 3600, 'h', seconds / 60, 'm');
}
