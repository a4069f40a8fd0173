import { expect, it } from 'vitest';
import { Capped } from './capped.ts';

it('lets the start through, holds the end, and counts what was between', () => {
  const capped = new Capped({ start: 30, end: 20 });
  const lines = Array.from({ length: 1000 }, (_, at) => at);
  expect(lines.filter((line) => capped.admit(line, 10))).toEqual([0, 1, 2]);
  expect([capped.takeEnd(), capped.leftOut, capped.takeEnd()]).toEqual([[998, 999], 9950, []]);
});
