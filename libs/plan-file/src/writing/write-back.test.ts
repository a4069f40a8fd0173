import { TaskStatus } from '@bloom/contracts';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { around, planOf } from '../fixtures/plans.ts';
import { writeBack } from './write-back.ts';

const written = (text, progress) => writeBack(planOf(text), progress, around)?.yaml.text;

it('changes the status and the notes, and no other byte', () => {
  const text = (status, notes) =>
    `\uFEFF# Top\r\ntasks:\r\n- id: a   # why\r\n  status: '${status}' # when\r\n  title: "A"\r\n${notes}\r\n# End`;
  expect(
    written(text('todo', ''), [{ id: 'a', status: 'done', notes: ['Fine', 'a: b\n# c'] }]),
  ).toBe(text('done', '  ai_notes:\r\n  - Fine\r\n  - "a: b\\n# c"\r\n'));
});

it('gives a task its own status, where an anchor would have shared it', () => {
  const text = 'tasks:\n  - &a\n    id: a\n    title: A\n  - <<: *a\n    id: b\n';
  const { tasks } = planOf(written(text, [{ id: 'a', status: 'done', notes: [] }]));
  expect(tasks.map(({ status }) => status)).toEqual(['done', 'todo']);
});

it('keeps a JSON file JSON', () => {
  const text = written('{"tasks": [{"id": "a", "title": "A"}]}', [
    { id: 'a', status: 'done', notes: ['N'] },
  ]);
  expect(JSON.parse(text).tasks).toEqual([
    { id: 'a', title: 'A', status: 'done', ai_notes: ['N'] },
  ]);
});

const KEYS = [
  ['', 'status: todo', 'status:', 'status: "To Do" # said', 'status: ~', 'status: >-\n  todo'],
  [
    '',
    'ai_notes:',
    'ai_notes: []',
    'ai_notes: one # said',
    'ai_notes: [a, b,]',
    'ai_notes:\n- a # said',
    'ai_notes: |\n  a\n  b',
    'ai_notes: *notes',
    'ai_notes: # said',
  ],
  ['title: T', 'title: >\n  Two\n  lines', 'title: "T" # said', 'title: Two\n  lines'],
  [
    '',
    'instructions: |\n  # text\n\n  more',
    'instructions: |+\n  kept\n',
    '# said',
    '<<: *shared',
  ],
  ['', 'subtasks:\n  - id: ID-sub\n    title: S', 'subtasks: [{ id: ID-sub, title: S }]'],
];
const block = fc
  .tuple(...KEYS.map((forms) => fc.constantFrom(...forms)))
  .chain((keys) => fc.shuffledSubarray(keys, { minLength: keys.length }))
  .map((keys) => `- ${['id: ID', ...keys.filter(Boolean)].join('\n').replaceAll('\n', '\n  ')}`);
const flow = fc.constantFrom(
  '- { id: ID, title: T }',
  '- {title: T, id: ID, status: , ai_notes} # said',
);
const file = fc
  .tuple(
    fc.array(fc.oneof(block, block, flow), { minLength: 1, maxLength: 3 }),
    fc.constantFrom('\n', '\r\n'),
    fc.boolean(),
  )
  .map(([tasks, newline, ends]) =>
    ['x-notes: &notes [shared]', 'x-shared: &shared { phase: P }', 'tasks:']
      .concat(
        tasks.map((task, n) => task.replaceAll('ID', `t${n}`)),
        ends ? [''] : [],
      )
      .join('\n')
      .replaceAll('\n', newline),
  );
const note = fc
  .oneof(
    fc.string({ unit: 'binary' }),
    fc.string(),
    fc.constantFrom('null', '~', 'a\n- id: x', '*a'),
  )
  .map((text) => text.trim())
  .filter(Boolean);
const change = fc.record({
  status: fc.option(fc.constantFrom(...TaskStatus.options), { nil: undefined }),
  notes: fc.array(note, { maxLength: 2 }),
});

it('writes any progress into any layout, keeping every comment and all that the tasks ask for', () => {
  fc.assert(
    fc.property(file, fc.array(change, { minLength: 6, maxLength: 6 }), (text, changes) => {
      const { tasks } = planOf(text);
      const after = written(
        text,
        tasks.map(({ spec }, n) => ({ id: spec.id, ...changes[n] })),
      );

      expect(after).toBeDefined();
      expect(planOf(after).tasks).toEqual(
        tasks.map(({ spec, status, notes }, n) => ({
          spec,
          status: changes[n].status ?? status,
          notes: [...notes, ...changes[n].notes],
        })),
      );
      expect(after.split('# said')).toHaveLength(text.split('# said').length);
    }),
    { seed: 5, numRuns: 500 },
  );
});
