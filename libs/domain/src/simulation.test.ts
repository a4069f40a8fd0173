import { eventGroups } from '@bloom/contracts';
import { expect, it } from 'vitest';
import { simulate } from './fixtures/simulation/simulate.ts';

const { BLOOM_TEST_SEED: only, BLOOM_TEST_HISTORIES: histories = '2000' } = process.env;
const seeds = only ? [Number(only)] : Array.from({ length: Number(histories) }, (_, n) => n + 1);

it(`keeps the promises through ${seeds.length} histories`, { timeout: 3_600_000 }, () => {
  const seen = new Set();
  for (const seed of seeds) {
    for (const { events } of simulate(seed)) for (const { type } of events) seen.add(type);
  }
  // Histories that never reach a rule would prove nothing of it.
  const { Attempts, Changes, Jobs } = eventGroups;
  const { WorkspaceLost } = eventGroups.Workspaces;
  const unseen = Object.keys({ ...Attempts, ...Changes, ...Jobs, WorkspaceLost }).filter(
    (type) => !seen.has(type),
  );
  expect(only ? [] : unseen).toEqual([]);
});

it('tells the same history for the same seed', () => {
  expect(simulate(7)).toEqual(simulate(7));
});
