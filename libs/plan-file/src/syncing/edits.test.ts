import { expect, it } from 'vitest';
import { planOf } from '../fixtures/plans.ts';
import { baselineOf, progressSince } from './baseline.ts';
import { compare, hasEdits } from './edits.ts';

const file = (status, rest = '') =>
  planOf(`tasks: [{ id: a, title: A, status: ${status}, ${rest} }]`).tasks;
const logged = (status, ...notes) => [
  {
    id: 'a',
    spec: JSON.parse(JSON.stringify(file('todo')[0].spec)),
    status,
    notes: notes.map((text) => ({ text })),
  },
];
const imported = (status, rest?) => baselineOf(file(status, rest), null);

it.each([
  ['todo', 'todo', 'ready_for_agent', 'nothing', undefined],
  ['todo', 'todo', 'done', 'nothing', 'done'],
  ['todo', 'blocked', 'ready_for_agent', 'sent', undefined],
  ['blocked', 'todo', 'blocked', 'sent', undefined],
  ['todo', 'cancelled', 'in_progress', 'overruled', 'in_progress'],
  ['done', 'todo', 'done', 'overruled', 'done'],
  ['in_progress', 'todo', 'in_progress', 'overruled', 'in_progress'],
  ['todo', 'in_progress', 'todo', 'overruled', 'todo'],
])(
  'imported as %s, now %s in the file and %s in the log: %s',
  (base, now, log, outcome, writes) => {
    const { edits, overruled, baseline } = compare(file(now), imported(base), logged(log));

    expect(edits.statuses).toEqual(outcome === 'sent' ? [{ task: 'a', from: log, to: now }] : []);
    expect(overruled).toHaveLength(outcome === 'overruled' ? 1 : 0);
    expect(progressSince(baseline, logged(outcome === 'sent' ? now : log))[0]?.status).toBe(writes);
  },
);

it('imports a new task with its status and notes, once', () => {
  const tasks = file('done', 'ai_notes: Hello');
  const { edits, baseline } = compare(tasks, null, []);
  expect(edits).toEqual({
    tasks: [tasks[0].spec],
    removed: [],
    statuses: [{ task: 'a', from: null, to: 'done' }],
    notes: [{ task: 'a', text: 'Hello' }],
  });
  expect(hasEdits(compare(tasks, baseline, logged('done', 'Hello')).edits)).toBe(false);
});

it('cancels an unfinished task that leaves the file, and queues it when it is back', () => {
  const { edits, baseline } = compare([], imported('todo'), logged('todo'));
  expect(edits.removed).toEqual(['a']);
  expect(compare([], imported('done'), logged('done')).edits.removed).toEqual([]);
  expect(compare(file('todo'), baseline, logged('cancelled')).edits.statuses).toEqual([
    { task: 'a', from: 'cancelled', to: 'todo' },
  ]);
});

it('leaves out a note that a person deleted, and writes one that is new', () => {
  const log = logged('todo', 'Old', 'New');
  const { baseline } = compare(file('todo'), imported('todo', 'ai_notes: Old'), log);
  expect(progressSince(baseline, log)).toEqual([{ id: 'a', status: undefined, notes: ['New'] }]);
});

it('cancels no task that the file never had, such as the merge of a workspace', () => {
  const [own] = logged('in_progress');
  const others = [
    { ...own, id: 'merge-cart', spec: { ...own.spec, kind: 'hands-on' } },
    { ...own, id: 'deliver', duty: 'deliver' },
  ];
  expect(compare([], null, [own, ...others]).edits.removed).toEqual(['a']);
  const adopted = { ...own, id: 'issue-7' };
  expect(compare([], imported('todo'), [own, adopted, ...others]).edits.removed).toEqual(['a']);
});
