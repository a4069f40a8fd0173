import type { TerminalKey } from '@bloom/contracts';
import { askPane, authorIn, type PaneName } from './sites.ts';

interface Size {
  columns: number;
  rows: number;
}

/** Starts the pane's shell, unless it is running. */
export const startTerminal = async (pane: PaneName, size: Partial<Size> = {}) =>
  askPane(pane, 'terminal', 'StartTerminal', { ...size, author: await authorIn(pane) });

/** As it was printed, and not redacted: for the owner's own screen. */
export const readTerminal = (pane: PaneName, query: { from: number; waitSeconds: number }) =>
  askPane(pane, 'terminal', 'ReadTerminal', query);

/** The last lines as a screen shows them, redacted, once output has paused. */
export const readTerminalText = (pane: PaneName, lines = 200) =>
  askPane(pane, 'terminal', 'ReadTerminalText', { lines });

export const terminalProgram = (pane: PaneName) => askPane(pane, 'terminal', 'TerminalProgram', {});

/** Resizes, types `data`, then presses `key`. */
export const writeTerminal = (
  pane: PaneName,
  { data = '', ...more }: { data?: string; size?: Size; key?: TerminalKey; agent?: string },
) => askPane(pane, 'terminal', 'WriteTerminal', { data, ...more });
