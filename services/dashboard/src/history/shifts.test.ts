import { expect, it } from 'vitest';
import { rowsOf, scaleOf, shiftsOf } from './shifts.ts';

const at = (ms, type, data) => ({ type, data, time: new Date(ms).toISOString() });
const turn = (ms, job, task) =>
  at(ms, 'JobRequested', { job, type: 'RunTurn', provider: 'p', purpose: { kind: 'task', task } });

it('counts a turn from its slot to its end, and stacks those that overlap', () => {
  const shifts = shiftsOf([
    at(0, 'JobRequested', { job: 'p', type: 'WritePrd', provider: 'p', purpose: { kind: 'node' } }),
    at(5, 'JobSucceeded', { job: 'p' }),
    at(6, 'TaskStarted', { task: 'a', agent: 'codex' }),
    at(6, 'TaskStarted', { task: 'b', agent: 'codex' }),
    turn(6, 'ja', 'a'),
    turn(6, 'jb', 'b'),
    at(10, 'TurnBegan', { task: 'a' }),
    at(12, 'TurnBegan', { task: 'b' }),
    at(20, 'JobCancelled', { job: 'ja' }),
    at(21, 'JobOfALaterRelease', null),
  ]);
  const spans = (rows) => rows.map((row) => row.map(({ start, end }) => [start, end]));
  expect([...rowsOf(shifts)].map(([worker, rows]) => [worker, spans(rows)])).toEqual([
    ['Product Owner', [[[0, 5]]]],
    ['codex', [[[10, 20]], [[12, null]]]],
  ]);
});

it('gives the tester and the checks lanes of their own, though they have no task', () => {
  const shifts = shiftsOf([
    at(0, 'JobRequested', {
      job: 't',
      type: 'RunTurn',
      provider: 'p',
      purpose: { kind: 'tester' },
    }),
    at(5, 'JobSucceeded', { job: 't' }),
    at(6, 'JobRequested', { job: 'c', type: 'RunChecks', purpose: { kind: 'checks' } }),
  ]);
  expect(shifts).toEqual([
    { worker: 'Tester', task: undefined, doing: 'Turn', start: 0, end: 5 },
    { worker: 'Checks', task: undefined, doing: 'RunChecks', start: 6, end: null },
  ]);
});

it('leaves room for the work on either side of a long wait', () => {
  const night = 1e8;
  const place = scaleOf(
    [
      { start: 0, end: 100 },
      { start: night, end: null },
    ],
    night + 100,
  );
  const places = [-1, 100, night / 2, night, night + 100].map((time) => place(time) * 230);
  expect(places.map(Math.round)).toEqual([0, 100, 130, 130, 230]);
});
