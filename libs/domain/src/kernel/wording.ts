export const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? '' : 's'}`;

export const dollars = (usd: number) => `$${usd.toFixed(2)}`;

export const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

export function shorten(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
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

export const codeBlock = (text: string) => `${ticks(text, 3)}\n${text.trim()}\n${ticks(text, 3)}`;

/** For a text that is to be put on one line, where a block of code cannot stand. */
export const withoutCodeBlocks = (text: string) =>
  text.replace(/^ *(`{3,})[^`\n]*\n[^]*?(^ *\1`* *$|(?![^]))/gm, '');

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
