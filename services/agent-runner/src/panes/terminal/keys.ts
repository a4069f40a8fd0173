import type { TerminalKey } from '@bloom/contracts';

export const ESC = '\x1b';

const PLAIN: Partial<Record<TerminalKey, string>> = {
  enter: '\r',
  tab: '\t',
  'shift-tab': `${ESC}[Z`,
  escape: ESC,
  backspace: '\x7f',
  delete: `${ESC}[3~`,
  space: ' ',
  'page-up': `${ESC}[5~`,
  'page-down': `${ESC}[6~`,
};

const CURSOR: Partial<Record<TerminalKey, string>> = {
  up: 'A',
  down: 'B',
  right: 'C',
  left: 'D',
  home: 'H',
  end: 'F',
};

/** What xterm sends for a key. Full-screen programs ask for other cursor keys than a shell has. */
export function sequenceOf(key: TerminalKey, applicationCursor: boolean): string {
  const cursor = CURSOR[key];
  if (cursor) return `${ESC}${applicationCursor ? 'O' : '['}${cursor}`;
  return PLAIN[key] ?? String.fromCharCode(key.charCodeAt('ctrl-'.length) & 0x1f);
}
