import fc from 'fast-check';
import { expect, it } from 'vitest';
import { table } from './table.ts';
import { clip, dollars, duration, safe, widthOf } from './text.ts';

it('keeps words and lines, and drops what would command a terminal', () => {
  expect(safe('a\x1b[2Jb\x1b]0;title\x07c\r\n\td\u202ee\x9bf\b')).toBe('abc\n\tde');
  expect(safe('月 🌕 naïve')).toBe('月 🌕 naïve');
});

it('never clips a line to more than its width', () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 40 });
  const fits = (line, width) => widthOf(clip(line, width)) <= width;
  fc.assert(fc.property(text, fc.integer({ min: 1, max: 30 }), fits), { seed: 7 });
});

it('aligns columns in any script, and keeps a cell to its row', () => {
  const rows = [
    ['月見', 'one\ntwo', null],
    ['e\u0301', 3, 'x'],
  ];
  expect(table(rows)).toBe('月見  one two\ne\u0301     3        x');
});

it('writes times and money as people read them', () => {
  const times = [-5, 59_999, 65_000, 3_725_000].map(duration);
  expect(times).toEqual(['0s', '59s', '1m05s', '1h02m']);
  expect([0, 0.001, 12.5].map(dollars)).toEqual(['$0.00', '<$0.01', '$12.50']);
});
