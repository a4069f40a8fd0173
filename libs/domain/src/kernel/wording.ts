export const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? '' : 's'}`;

export const dollars = (usd: number) => `$${usd.toFixed(2)}`;

export const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

export function shorten(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

/** It captures the opening fence, and the closing one if there is any. */
const CODE_BLOCK = /^ *(`{3,})[^`\n]*\n[^]*?(^ *\1`* *$|(?![^]))/gm;

/** Where to stop, best first: after a paragraph, a line or a sentence. */
const ENDS = [/\n\s*\n/g, /\n/g, /(?<=[.!?])\s|(?<=[。！？])/g];

/** The beginning of a text. Only where no sentence ends in good time is one broken off, with "…". */
export function abridge(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length + 1);
  const upTo = (end: RegExp) => {
    const at = [...start.matchAll(end)].at(-1)?.index ?? 0;
    return at > length / 3 ? start.slice(0, at).trimEnd() : undefined;
  };
  const broken = upTo(/\s/g) ?? start.slice(0, length).replace(/[\ud800-\udbff]$/, '');
  const kept = ENDS.map(upTo).find(Boolean) ?? `${broken}…`;
  // Or all that follows would be shown as code.
  const [, opened, closed] = [...`${kept}\n`.matchAll(CODE_BLOCK)].at(-1) ?? [];
  return opened && !closed ? `${kept}\n${opened}` : kept;
}

/** The first few, and how many more there are. */
export function some(names: readonly string[], shown = 5, total = names.length): string {
  const first = names.slice(0, shown);
  return first.join(', ') + (total > first.length ? ` and ${total - first.length} more` : '');
}

/** As in "a, b and c". */
export const listed = (names: readonly string[]) => new Intl.ListFormat('en-GB').format(names);

export const bullets = (items: readonly string[]) => items.map((item) => `- ${item}`).join('\n');

export const checklist = (items: readonly string[]) =>
  bullets(items.map((item) => `[ ] ${oneLine(item)}`));

export const paragraphs = (...parts: (string | false | null | undefined)[]) =>
  parts.filter(Boolean).join('\n\n');

/** Empty where there is no text, so that `paragraphs` leaves it out. */
export const section = (heading: string, text: string) => text && `${heading}\n\n${text}`;

/** Delimited by more backticks than the text has in a row, so that it cannot end the span. */
const ticks = (text: string, least: number) =>
  '`'.repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));

export function code(text: string): string {
  const space = text.includes('`') ? ' ' : '';
  return `${ticks(text, 1)}${space}${text}${space}${ticks(text, 1)}`;
}

/** Blank lines at its ends are left out. The first line keeps its indentation, as the others do. */
export const codeBlock = (text: string) =>
  [ticks(text, 3), text.replace(/^\s*\n/, '').trimEnd(), ticks(text, 3)].join('\n');

/** For a text that is to be put on one line, where a block of code cannot stand. */
export const withoutCodeBlocks = (text: string) => text.replace(CODE_BLOCK, '');

export const clockTime = (time: string, timeZone: string) =>
  new Date(time)
    .toLocaleString('en-GB', {
      timeZone,
      weekday: 'short',
      hour: '2-digit',
      minute: '2-digit',
      timeZoneName: 'short',
    })
    .replace(',', '');
