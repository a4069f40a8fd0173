import { MAX_TOOL_CHARACTERS } from '@bloom/contracts';

/** Leaves a tool's result room for a heading. */
export const PIECE_CHARACTERS = MAX_TOOL_CHARACTERS - 2000;

/** Pieces that, joined, are the whole text. It is cut between lines, and inside only a line that is too long. */
export function piecesOf(text: string): string[] {
  // No character takes more than two places in a string.
  const run = new RegExp(`[^]{1,${PIECE_CHARACTERS / 2}}`, 'gu');
  const pieces = [''];
  for (const line of text.split(/(?<=\n)/)) {
    for (const part of line.length > PIECE_CHARACTERS ? (line.match(run) ?? []) : [line]) {
      const last = pieces.pop() ?? '';
      pieces.push(...(last.length + part.length > PIECE_CHARACTERS ? [last, part] : [last + part]));
    }
  }
  return pieces;
}
