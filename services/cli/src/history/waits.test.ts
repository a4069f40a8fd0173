import { expect, it } from 'vitest';
import { describeWaits, firstToMove, waitsOf } from './waits.ts';

const task = (id, status, dependsOn = [], waitingFor = null) => ({
  id,
  title: id.toUpperCase(),
  status,
  dependsOn,
  waitingFor,
});

it('follows each unfinished dependency once, down to what has to move first', () => {
  const tasks = [
    task('ship', 'todo', ['api', 'docs', 'page']),
    task('api', 'todo', ['schema'], 'Waiting for schema (blocked).'),
    task('page', 'todo', ['api']),
    task('docs', 'done'),
    task('schema', 'blocked', [], 'Which database?'),
  ];

  const waits = waitsOf(tasks[0], tasks);

  expect(describeWaits(waits).split('\n')).toEqual([
    '├─ api: API (waiting).',
    '│  └─ schema: SCHEMA (blocked). Which database?',
    '└─ page: PAGE (waiting).',
    '   └─ api (above)',
  ]);
  expect(firstToMove(waits).map(({ id }) => id)).toEqual(['schema']);
});

it('keeps a chain of thousands on the page', () => {
  const tasks = Array.from({ length: 5000 }, (_, n) => task(`t${n}`, 'todo', [`t${n + 1}`]));
  const lines = describeWaits(waitsOf(tasks[0], tasks)).split('\n');
  expect(lines).toHaveLength(4999);
  expect(lines.at(-1).length).toBeLessThan(60);
});
