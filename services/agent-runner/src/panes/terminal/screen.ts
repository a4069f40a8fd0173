import type { Terminal } from '@xterm/headless';
import { ESC } from './keys.ts';

export interface Size {
  columns: number;
  rows: number;
}

export type Screen = Terminal;

const KEPT_LINES = 2000;

/** What a program asks of its terminal: its make, its modes and where its cursor is. */
const QUESTIONS = new RegExp(
  String.raw`${ESC}\[(>?0?c|\??[56]n|\??\d+\$p)|${ESC}P\$q[^${ESC}]*${ESC}\\`,
  'g',
);

/** The host's screen answers these. Viewers would answer again, and again at every replay. */
export const withoutQuestions = (output: string) => output.replace(QUESTIONS, '');

export async function openScreen({ columns, rows }: Size): Promise<Screen> {
  const { default: xterm } = await import('@xterm/headless');
  return new xterm.Terminal({
    cols: columns,
    rows,
    scrollback: KEPT_LINES,
    allowProposedApi: true,
    // It would print a complaint for each byte of a binary file.
    logLevel: 'off',
  });
}

/** Rows that wrapped are one line again, so that a secret across two is still found. */
export function textOf({ buffer: { active } }: Screen): string {
  let text = '';
  for (let index = 0; index < active.length; index++) {
    const row = active.getLine(index);
    text += `${index === 0 || row?.isWrapped ? '' : '\n'}${row?.translateToString(true) ?? ''}`;
  }
  return text
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}
