import { isCollection, isPair, isScalar, type ParsedNode } from 'yaml';
import type { Entry } from './task-nodes.ts';

interface Splice {
  from: number;
  to: number;
  text: string;
}

export const isBlank = (node: ParsedNode | null) =>
  node === null || (isScalar(node) && node.range[0] === node.range[1]);

/** A YAML text, and the replacements to make in it. All offsets are those of the original. */
export class Source {
  readonly #splices: Splice[] = [];

  constructor(readonly text: string) {}

  /** Insertions at one offset appear in the order in which they were made. */
  replace(from: number, to: number, text: string): void {
    this.#splices.push({ from, to, text });
  }

  insert(at: number, text: string): void {
    this.replace(at, at, text);
  }

  /** Adds lines below the one that holds `offset`, ending them as that line ends. */
  insertBelow(offset: number, column: number, lines: string[]): void {
    const next = this.text.indexOf('\n', offset);
    const newline = next === -1 ? this.text.lastIndexOf('\n') : next;
    const ending = this.text[newline - 1] === '\r' ? '\r\n' : '\n';
    const at = next === -1 ? this.text.length : next + 1 - ending.length;
    this.insert(at, lines.map((line) => ending + ' '.repeat(column) + line).join(''));
  }

  columnOf(offset: number): number {
    const start = offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
    return offset - start - (start === 0 && this.text.startsWith('\uFEFF') ? 1 : 0);
  }

  /** Just past the colon after an entry's key. Null in `{key}`, which has none. */
  afterColon({ key }: Entry): number | null {
    const colon = /\s*:/y;
    colon.lastIndex = key.range[1];
    return colon.test(this.text) ? colon.lastIndex : null;
  }

  /** Just past the last character that says something: not a comment, and not a blank line. */
  endOf(item: ParsedNode | Entry): number {
    if (isPair<ParsedNode, ParsedNode | null>(item)) {
      const { key, value } = item;
      return value && !isBlank(value) ? this.endOf(value) : (this.afterColon(item) ?? key.range[1]);
    }
    const last = isCollection(item) && !item.flow ? item.items.at(-1) : undefined;
    if (last) return this.endOf(last);
    let end = item.range[1];
    while (/[ \t\r\n]/.test(this.text[end - 1] ?? '')) end--;
    return end;
  }

  toString(): string {
    let cursor = 0;
    const pieces = this.#splices
      .toSorted((a, b) => a.from - b.from || a.to - b.to)
      .map(({ from, to, text }) => {
        const kept = this.text.slice(cursor, from);
        cursor = to;
        return kept + text;
      });
    return pieces.join('') + this.text.slice(cursor);
  }
}
