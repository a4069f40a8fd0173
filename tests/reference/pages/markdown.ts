export const code = (text: string) => `\`${text}\``;

/** Text from the code may hold `<name>`, which Markdown would take for HTML. */
export const prose = (text: string) =>
  text.replace(/(`[^`]*`)|[<*]/g, (found, span) => span ?? `\\${found}`);

const row = (cells: string[]) =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replace(/\s+/g, ' ')).join(' | ')} |`;

/** Prettier would pad each column to its longest cell, so one edit would change every line. */
export const table = (headings: string[], rows: string[][]) =>
  rows.length > 0 &&
  ['<!-- prettier-ignore -->', ...[headings, headings.map(() => '---'), ...rows].map(row)].join(
    '\n',
  );

export const page = (source: string, ...parts: (string | false | undefined)[]) =>
  [`<!-- Written by \`npm run generate\`, from ${source}. Do not edit it. -->`, ...parts]
    .filter(Boolean)
    .join('\n\n');
