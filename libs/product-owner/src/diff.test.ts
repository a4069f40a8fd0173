import fc from 'fast-check';
import { expect, it } from 'vitest';
import { splitDiff } from './diff.ts';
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
