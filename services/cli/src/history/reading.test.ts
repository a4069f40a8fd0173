import { expect, it } from 'vitest';
import { readPlace } from './place.ts';
import { readPoint } from './times.ts';

it.each(['a b.ts:42', 'a b.ts:42:7', 'a b.ts:42:', 'a b.ts#L42'])('reads the place %s', (typed) => {
  expect(readPlace(typed)).toEqual({ file: 'a b.ts', line: 42 });
});

it('refuses line 0 and a range of lines', () => {
  expect(() => readPlace('a.ts:0')).toThrow('count from 1');
  expect(() => readPlace('a.ts#L4-L9')).toThrow('one line');
});

it.each([
  ['120', '120'],
  ['120.3', '120'],
  ['2h ago', '2030-01-07T07:00:00.000Z'],
  ['90 minutes', '2030-01-07T07:30:00.000Z'],
  ['2026-03-01T09:30+02:00', '2026-03-01T07:30:00.000Z'],
  ['2026-03-01 09:30', new Date(2026, 2, 1, 9, 30).toISOString()],
  ['2026-03-01', new Date(2026, 2, 1).toISOString()],
])('reads the point %s', (typed, point) => {
  expect(readPoint(typed, Date.parse('2030-01-07T09:00:00Z'))).toBe(point);
});

it.each(['', '-1', '2026-02-30', '2026-13-01', '01/03/2026', '2 months ago'])(
  'refuses the point "%s"',
  (typed) => {
    expect(() => readPoint(typed)).toThrow('--at cannot read');
  },
);
