import { type Span, textOf } from './spans.ts';

/** Where to end a message, best first. */
const BREAKS = ['\n\n', '\n', '. ', ' '];

const graphemes = new Intl.Segmenter();

/** The last place up to `at` that is inside no character, as a reader sees characters. */
function boundary(text: string, at: number): number {
  const whole = graphemes.segment(text.slice(0, at + 2)).containing(at)?.index ?? at;
  return whole > 0 ? whole : at - Number(/[\udc00-\udfff]/.test(text.charAt(at)));
}

/** At most `length` UTF-16 units, which is the strictest way that any service counts. */
export const cut = (text: string, length: number) =>
  text.length <= length ? text : `${text.slice(0, boundary(text, length - 1))}…`;

function slice(spans: Span[], from: number, to: number): Span[] {
  let start = 0;
  return spans.flatMap((span) => {
    const text = span.text.slice(Math.max(from - start, 0), Math.max(to - start, 0));
    start += span.text.length;
    return text ? [{ ...span, text }] : [];
  });
}

function longestFit(most: number, fits: (length: number) => boolean): number {
  let [low, high] = [2, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

function sensibleEnd(text: string, most: number): number {
  for (const mark of BREAKS) {
    const end = text.lastIndexOf(mark, most - mark.length) + mark.length;
    if (end > most / 2) return end;
  }
  return boundary(text, most);
}

/** Messages that each fit, and lose nothing but white space at their ends. Styles carry over. */
export function split(spans: Span[], fits: (spans: Span[]) => boolean): Span[][] {
  const parts: Span[][] = [];
  for (let rest = spans; rest.length > 0;) {
    const whole = rest;
    const text = textOf(whole);
    const most = longestFit(text.length, (length) => fits(slice(whole, 0, length)));
    const end = most >= text.length ? text.length : sensibleEnd(text, most);
    const part = slice(whole, 0, text.slice(0, end).trimEnd().length);
    if (part.length > 0) parts.push(part);
    rest = slice(whole, end, text.length);
  }
  return parts;
}
