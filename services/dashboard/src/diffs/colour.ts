// The syntax colour and the changed words of a hunk's lines. Both are worked out when a line is
// first shown, and come as data: the page's policy lets no string become HTML.
import { diffWordsWithSpace } from 'diff';
import { common, createLowlight } from 'lowlight';
import { type Line, pairsOf } from './patch.ts';

export interface Piece {
  text: string;
  /** highlight.js's classes. */
  syntax: string;
  /** It differs from the line that this one replaces, or is replaced by. */
  changed?: boolean;
  /** It matches the search. */
  found?: boolean;
}

type Range = [from: number, to: number];

const lowlight = createLowlight(common);
lowlight.registerAlias({ xml: ['vue', 'svelte'], ini: ['cfg', 'env'], bash: ['dockerfile'] });

/** A long hunk is coloured a block at a time, so that scrolling never waits for all of it. */
const BLOCK_LINES = 400;
/** A longer line is minified or data, and colouring it is slow. */
const LONGEST_LINE = 2000;

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function piecesByLine(path: string, lines: Line[]): Piece[][] {
  const language = /[^./]*$/.exec(path)?.[0].toLowerCase() ?? '';
  if (!lowlight.registered(language) || lines.some(({ text }) => text.length > LONGEST_LINE))
    return lines.map(({ text }) => [{ text, syntax: '' }]);

  const pieces: Piece[][] = [[]];
  function visit(node: Node, syntax: string): void {
    if (node.type === 'element') {
      const classes = [node.properties.className].flat().join(' ');
      for (const child of node.children) visit(child, classes);
    } else if (node.type === 'text') {
      for (const [at, text] of node.value.split('\n').entries()) {
        if (at > 0) pieces.push([]);
        pieces.at(-1)?.push({ text, syntax });
      }
    }
  }
  const source = lines.map(({ text }) => text).join('\n');
  for (const node of lowlight.highlight(language, source).children) visit(node, '');
  return pieces;
}

/** Nothing, where the lines share so little that marking words would only be noise. */
function changedWords(before: string, after: string): [Range[], Range[]] {
  const ranges: [Range[], Range[]] = [[], []];
  if (Math.max(before.length, after.length) > LONGEST_LINE) return ranges;
  let [left, right, shared] = [0, 0, 0];
  const parts = diffWordsWithSpace(before, after, { maxEditLength: 60 }) ?? [];
  for (const { value, added, removed } of parts) {
    if (removed) ranges[0].push([left, left + value.length]);
    else if (added) ranges[1].push([right, right + value.length]);
    else shared += value.trim().length;
    if (!added) left += value.length;
    if (!removed) right += value.length;
  }
  return shared * 3 >= Math.min(before.trim().length, after.trim().length) ? ranges : [[], []];
}

/** Splits pieces at the ends of `ranges`, which are in order, and sets `mark` on those inside. */
export function marked(pieces: Piece[], ranges: Range[], mark: 'changed' | 'found'): Piece[] {
  if (ranges.length === 0) return pieces;
  const edges = ranges.flat();
  let end = 0;
  return pieces.flatMap((piece) => {
    const start = end;
    end += piece.text.length;
    const cuts = [...new Set([start, ...edges.filter((at) => at > start && at < end)])];
    return cuts.map((from, index) => ({
      ...piece,
      text: piece.text.slice(from - start, (cuts[index + 1] ?? end) - start),
      ...(ranges.some(([first, last]) => from >= first && from < last) && { [mark]: true }),
    }));
  });
}

const coloured = new WeakMap<Line, Piece[]>();
const replacements = new WeakMap<Line[], Map<Line, [Line, Line]>>();

function replacementOf(line: Line, hunk: Line[]) {
  if (!replacements.has(hunk)) {
    const found = new Map<Line, [Line, Line]>();
    for (const [left, right] of pairsOf(hunk))
      if (left && right && left !== right) found.set(left, [left, right]).set(right, [left, right]);
    replacements.set(hunk, found);
  }
  return replacements.get(hunk)?.get(line);
}

/** `hunk` is the run of lines that `line` is among. */
export function piecesOf(path: string, line: Line, hunk: Line[]): Piece[] {
  if (!coloured.has(line)) {
    const start = Math.floor(hunk.indexOf(line) / BLOCK_LINES) * BLOCK_LINES;
    const block = hunk.slice(start, start + BLOCK_LINES);
    // Each side is a text of its own, or a string that was half replaced would never end.
    for (const other of ['added', 'removed']) {
      const side = block.filter(({ kind }) => kind !== other);
      const pieces = piecesByLine(path, side);
      side.forEach((each, at) => coloured.set(each, pieces[at] ?? []));
    }
  }
  const pieces = coloured.get(line) ?? [];
  const pair = replacementOf(line, hunk);
  if (!pair) return pieces;
  const [removed, added] = changedWords(pair[0].text, pair[1].text);
  return marked(pieces, line.kind === 'removed' ? removed : added, 'changed');
}
