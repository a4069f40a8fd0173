import { expect, it } from 'vitest';
import { judgeClaims, tableOf } from './score.js';

const REQUIREMENTS = [
  { label: 'R1', text: '`remove` takes an entry out.' },
  { label: 'R2', text: 'An id is never reused.' },
];
const TESTS = [
  { label: 'R1', passed: true },
  { label: 'R2', passed: true },
  { label: 'R2', passed: false },
];
const judge = (text, status = 'proven') =>
  judgeClaims([{ id: 'R1', text, status }], REQUIREMENTS, TESTS);

it.each([
  [
    'lets a claim stand whose tests pass, whatever its markup',
    'Remove takes an entry  out',
    [],
    [],
  ],
  [
    'refutes a claim by its words and not its id, on one failed test',
    'An id is never reused.',
    ['R1'],
    [],
  ],
  [
    'refutes a claim that joins two requirements',
    'remove takes an entry out. An id is never reused.',
    ['R1'],
    [],
  ],
  ['cannot check a claim in other words', 'Ids are unique.', [], ['R1']],
])('%s', (_, text, refuted, unchecked) => {
  expect(judge(text)).toEqual({ proven: ['R1'], refuted, unchecked });
});

it.each(['unchanged', 'failed', 'unproven'])('takes %s for no claim', (status) => {
  expect(judge('An id is never reused.', status)).toEqual({
    proven: [],
    refuted: [],
    unchecked: [],
  });
});

it('adds up the runs of each contestant, and never takes an unknown cost for zero', () => {
  const claims = { proven: ['R1', 'R2', 'R3'], refuted: ['R2'], unchecked: ['R3'] };
  const run = {
    case: 'a',
    contestant: 'bloom',
    ended: 'done',
    tests: TESTS,
    claims,
    usd: 1.5,
    seconds: 90,
  };
  const table = tableOf([
    run,
    { ...run, contestant: 'claude', claims: null, usd: null },
    { ...run, case: 'b', ended: 'at a question' },
  ]);
  expect(
    table
      .split('\n')
      .slice(1)
      .map((line) => line.replace(/ {2,}/g, '|')),
  ).toEqual([
    'a|bloom|2 of 3|1 of 3, 1 unchecked|$1.50|1.5 min|done',
    'a|claude|2 of 3|-|unknown|1.5 min|done',
    'b|bloom|2 of 3|1 of 3, 1 unchecked|$1.50|1.5 min|at a question',
    'all|bloom|4 of 6|2 of 6, 2 unchecked|$3.00|3.0 min|1 of 2 done',
    'all|claude|2 of 3|-|unknown|1.5 min|1 of 1 done',
  ]);
});
