import { makeRepo } from '@bloom/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { filesOf, numberLines, pathOf, splitDiff } from './diff.ts';
import { added } from './fixtures/advisers.ts';

it('splits any diff into parts that fit, and loses nothing', () => {
  const file = fc.array(fc.string({ unit: 'binary', maxLength: 80, size: 'max' }));
  fc.assert(
    fc.property(fc.array(file), fc.integer({ min: 4, max: 600 }), (files, limit) => {
      const diff = files.map((lines, index) => added(`f${index}`, ...lines)).join('');
      const parts = splitDiff(diff, limit).map(({ text }) => Buffer.from(text));
      expect(parts.map(String).join('')).toBe(diff);
      expect(parts.filter(({ length }) => length > limit)).toEqual([]);
    }),
    { seed: 7 },
  );
});

it('keeps a file whole where it can', () => {
  const [a, b] = [added('a', 'one', 'two'), added('b', 'one', 'two')];
  expect(splitDiff(a + b, a.length * 2 - 1)).toEqual([
    { text: a, continues: null },
    { text: b, continues: null },
  ]);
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
