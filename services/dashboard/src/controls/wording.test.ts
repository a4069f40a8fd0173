import { expect, it } from 'vitest';
import { dueIn } from './wording.ts';

it.each([
  ['2026-01-01T12:02:00Z', 'in 2 minutes'],
  ['2026-01-01T12:00:30Z', 'in a moment'],
  ['2026-01-01T12:00:00Z', 'due now'],
  ['2026-01-01T11:50:00Z', 'due now'],
])('at noon, a check planned for %s is %s', (time, words) => {
  expect(dueIn(time, Date.parse('2026-01-01T12:00:00Z'))).toBe(words);
});
