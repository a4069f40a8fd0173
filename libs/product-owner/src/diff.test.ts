import { makeRepo } from '@bloom/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { filesOf, numberLines, pathOf } from './diff.ts';
import { PIECE_CHARACTERS, piecesOf } from './pieces.ts';

it('cuts any text into pieces that fit a tool, and loses nothing', () => {
  const line = fc
    .tuple(fc.string({ unit: 'binary' }), fc.nat(9000))
    .map(([text, n]) => text.repeat(n));
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const pieces = piecesOf(lines.join('\n'));
      expect(pieces.map((piece) => String(Buffer.from(piece))).join('')).toBe(lines.join('\n'));
      expect(pieces.filter(({ length }) => length > PIECE_CHARACTERS)).toEqual([]);
    }),
    { seed: 7, numRuns: 40 },
  );
});

it('names a file as people write it, where git quotes its name', () => {
  const repo = makeRepo({ 'a.txt': '' });
  repo.commit({ 'docs/été 夏.md': 'new' });
  expect(pathOf(repo.git('diff', 'HEAD~'))).toBe('docs/été 夏.md');
});

it('numbers each line of a real diff with its place in the new file', () => {
  const middle = Array.from({ length: 20 }, (_, index) => `same ${index}`);
  const files = { 'a.txt': ['++ b/x', '@@ -1 +9 @@', ...middle, '', 'end'], 'b.txt': ['new'] };
  const repo = makeRepo({ 'a.txt': ['-- a/x', ...middle, '', 'old'].join('\n') });
  repo.commit(
    Object.fromEntries(Object.entries(files).map(([path, lines]) => [path, lines.join('\n')])),
  );

  const numbered = filesOf(numberLines(repo.git('diff', 'HEAD~'))).map((file) => {
    const rows = [...file.matchAll(/^(\d+) [ +](.*)/gm)];
    for (const [, line, text] of rows) expect(text).toBe(files[pathOf(file)][line - 1]);
    return rows.map(([, line]) => Number(line));
  });
  expect(numbered).toEqual([[1, 2, 3, 4, 5, 21, 22, 23, 24], [1]]);
});
