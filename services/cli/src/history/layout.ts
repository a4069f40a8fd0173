import { oneLine, widthOf } from '../terminal/index.ts';

/** Prose is hard to read in longer lines, however wide the window. */
const WIDEST = 100;
const NARROWEST = 40;

/** A paragraph, or one that hangs from a mark: `['✓', 'It works']`. */
export type Paragraph = string | readonly [mark: string, text: string];
export type Section = readonly [label: string, paragraphs: readonly (Paragraph | false | null)[]];

const pageWidth = () => Math.max(NARROWEST, Math.min(process.stdout.columns || WIDEST, WIDEST));

/** Breaks at spaces alone, so that a path or a URL can still be copied. */
export function wrap(text: string, width = pageWidth()): string[] {
  const lines: string[] = [];
  for (const word of oneLine(text).split(' ')) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

const hang = (lead: string, lines: string[]) =>
  lines.map((line, at) => (at === 0 ? lead : ' '.repeat(widthOf(lead))) + line);

export function paragraph(what: Paragraph, width = pageWidth()): string[] {
  if (typeof what === 'string') return wrap(what, width);
  const lead = `${what[0]} `;
  return hang(lead, wrap(what[1], width - widthOf(lead)));
}

/** Labels down the left, with their text beside them. An empty section is left out. */
export function sections(all: readonly Section[]): string {
  const filled = all.filter(([, paragraphs]) => paragraphs.some(Boolean));
  const margin = Math.max(...filled.map(([label]) => label.length)) + 2;
  return filled
    .map(([label, paragraphs]) => {
      const lines = paragraphs.flatMap((each) =>
        each ? paragraph(each, pageWidth() - margin) : [],
      );
      return hang(label.padEnd(margin), lines).join('\n');
    })
    .join('\n\n');
}

export const shortCommit = (commit: string) => commit.slice(0, 8);
