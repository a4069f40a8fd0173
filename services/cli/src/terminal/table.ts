import { oneLine, widthOf } from './text.ts';

export type Cell = string | number | null | undefined;

/** Aligned columns, a line a row. A header is simply the first row. Nothing is cut. */
export function table(rows: readonly (readonly Cell[])[]): string {
  const texts = rows.map((row) => row.map((cell) => oneLine(String(cell ?? ''))));
  const widths: number[] = [];
  for (const row of texts) {
    row.forEach((text, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(text))));
  }
  const padded = (text: string, column: number) =>
    text + ' '.repeat((widths[column] ?? 0) - widthOf(text));
  return texts.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}
