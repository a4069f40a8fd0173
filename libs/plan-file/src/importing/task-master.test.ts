import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { imported } from '../fixtures/imports.ts';
import { formatOf } from './recognise.ts';

const task = (id, more = {}) => ({
  id,
  title: `Part ${id}`,
  status: 'pending',
  dependencies: [],
  ...more,
});
const needs = (id, ...dependencies) => task(id, { dependencies });
const tagged = (...tasks) => ({ master: { tasks, metadata: {} } });

it.each([
  ['tagged', tagged],
  ['from before tags', (...tasks) => ({ meta: { projectName: 'Shop' }, tasks })],
])('keeps the order, subtasks, details and progress of a file that is %s', (_, file) => {
  const { ids, specs, statuses, entries, warnings } = imported(
    file(
      task(7, { status: 'done', details: 'Use RFC 4180.' }),
      task('2', {
        description: 'Export orders.',
        testStrategy: 'Open it.',
        priority: 'high',
        dependencies: ['7'],
        subtasks: [
          task(1, { status: 'done', details: 'Write the header.', testStrategy: null }),
          task(10, { details: 'Quote commas.\r\nAnd quotes.', acceptanceCriteria: 'It quotes' }),
        ],
      }),
    ),
    { branch: 'export' },
  );
  expect(ids).toEqual(['7', '2', '2.1', '2.10']);
  expect(statuses).toEqual({ 7: 'done', 2: 'todo', 2.1: 'done', '2.10': 'todo' });
  expect(specs['7'].instructions).toBe('Use RFC 4180.');
  expect(specs['2'].doneBy).toBe('group');
  expect(entries[1]).toMatchObject({
    'x-priority': 'high',
    'x-details': 'Export orders.\n\nHow to test it:\nOpen it.',
  });
  expect(specs['2.10']).toMatchObject({
    instructions: expect.stringMatching(/^Quote commas.\nAnd quotes.[^]*Export orders[^]*Open it/),
    acceptanceCriteria: ['It quotes'],
    dependsOn: ['2.1', '7'],
    repo: 'api',
    mergeInto: 'export',
  });
  expect(warnings).toEqual([]);
});

it('keeps what newer files say of approach, scope and files', () => {
  const { specs } = imported(
    tagged(
      task(1, {
        implementationApproach: 'Stream it.',
        technicalConstraints: ['No new packages'],
        scopeBoundaries: { excluded: 'Excel' },
        relevantFiles: [
          { path: 'src/csv.ts', description: 'The writer', action: 'create' },
          { path: 'src/order.ts', description: 'The model', action: 'reference' },
        ],
      }),
    ),
  );
  expect(specs['1'].instructions).toMatch(/Stream it[^]*No new[^]*Excel[^]*order.ts: The model/);
  expect(specs['1'].paths).toEqual(['src/csv.ts']);
});

describe('statuses', () => {
  it.each([
    ['pending', 'todo'],
    ['in-progress', 'todo'],
    [undefined, 'todo'],
    ['done', 'done'],
    ['Completed', 'done'],
    ['cancelled', 'cancelled'],
    ['deferred', 'blocked'],
    ['review', 'blocked'],
    ['blocked', 'blocked'],
    ['wont-fix', 'blocked'],
  ])('reads %s as %s', (status, expected) => {
    const { statuses, warnings } = imported(tagged(task(1, { status })));
    expect(statuses).toEqual({ 1: expected });
    expect(warnings.join().includes(`1 (${status})`)).toBe(expected === 'blocked');
  });

  it.each([
    ['done', { 1: 'done', 1.1: 'done', 1.2: 'done' }],
    ['cancelled', { 1: 'cancelled', 1.1: 'done', 1.2: 'cancelled' }],
    ['deferred', { 1: 'todo', 1.1: 'done', 1.2: 'blocked' }],
  ])('starts no subtask of a parent that is %s', (status, expected) => {
    const subtasks = [task(1, { status: 'done' }), task(2)];
    expect(imported(tagged(task(1, { status, subtasks }))).statuses).toEqual(expected);
  });

  it('lets a parent finish although a subtask is cancelled', () => {
    const subtasks = [task(1), task(2, { status: 'cancelled' }), task(3)];
    const { waits, statuses } = imported(tagged(task(1, { subtasks })));
    expect(waits).toEqual({ 1: '1.1 1.3', 1.1: '', 1.2: '', 1.3: '1.1' });
    expect(statuses['1.2']).toBe('cancelled');
  });

  it('warns of a task that waits for a cancelled one', () => {
    const { warnings } = imported(tagged(task(1, { status: 'cancelled' }), needs(2, 1)));
    expect(warnings).toEqual([expect.stringMatching(/^2 depends on the cancelled 1/)]);
  });
});

describe('dependencies', () => {
  it('reads a number in a subtask as a sibling first, and a dotted id as it is', () => {
    const { waits, warnings } = imported(
      tagged(
        task(1, { subtasks: [task(1)] }),
        task(9),
        task(5, { subtasks: [needs(1, '1.1'), needs(2, 1), needs(3, '5.1', 9, 5), task('5.4')] }),
      ),
    );
    expect(waits).toMatchObject({ 5.1: '1.1', 5.2: '5.1', 5.3: '5.1 9', 5.4: '' });
    expect(warnings).toEqual([]);
  });

  it.each([
    ['names no task', [needs(1, 4)], '4', '1 will not wait for 4: the file has no such task.'],
    ['is its own', [needs(1, 1)], '1', '1 will not wait for 1: that is the task itself.'],
    [
      'closes a cycle',
      [needs(1, 3), needs(2, 1), needs(3, 2)],
      '3',
      '1 will not wait for 3: the dependencies form a cycle, 1 → 3 → 2 → 1.',
    ],
    [
      'closes a cycle through a parent',
      [task(1, { dependencies: [2], subtasks: [task(1)] }), needs(2, '1.1')],
      '2',
      '1 will not wait for 2: the dependencies form a cycle, 1 → 2 → 1.1 → 1.',
    ],
  ])('sets aside one that %s', (_, tasks, id, warning) => {
    const { entries, warnings } = imported(tagged(...tasks));
    expect(entries[0]['x-left-out-dependencies']).toEqual([id]);
    expect(entries[0].depends_on).toBeUndefined();
    expect(warnings).toEqual([warning]);
  });
});

it('gives every task a valid id of its own', () => {
  const ids = ['set up', 3, 3, '3-2', 'constructor'];
  const result = imported(tagged(...ids.map((id) => task(id)), needs(4, 'set up', 3)));
  expect(result.ids).toEqual(['set-up', '3', '3-3', '3-2', 'task-constructor', '4']);
  expect(result.waits['4']).toBe('3 set-up');
  expect(result.warnings).toEqual([expect.stringContaining('now 3-3')]);
});

it('makes a title one line of plain text', () => {
  const title = '\x1b[32mQuote\x1b[0m\r\n  commas\0';
  expect(imported(tagged(task(1, { title }))).specs['1'].title).toBe('Quote commas');
});

describe('tags', () => {
  const file = (...tags) => Object.fromEntries(tags.map((tag) => [tag, { tasks: [task(tag)] }]));

  it.each([
    [file('master', 'api'), { tag: 'api', currentTag: 'master' }, 'api', 0],
    [file('master', 'api'), { currentTag: 'api' }, 'api', 1],
    [file('api', 'master'), { currentTag: 'gone' }, 'master', 1],
    [{ master: { tasks: [] }, ...file('api') }, {}, 'api', 0],
  ])('takes the one that is meant: %#', (source, options, tag, warnings) => {
    const result = imported(source, options);
    expect([result.tag, result.ids, result.warnings.length]).toEqual([tag, [tag], warnings]);
  });

  it('asks where it cannot tell', () => {
    expect(() => imported(file('api', 'web'))).toThrow('api, web. Choose one with --tag');
    expect(() => imported(file('api', 'web'), { tag: 'wbe' })).toThrow('Did you mean "web"?');
  });
});

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nested = (depth) => task(1, depth > 0 ? { subtasks: [nested(depth - 1)] } : {});

it.each([
  ['broken JSON', JSON.stringify(tagged(task(1))).slice(0, -3), /not valid JSON/],
  ['a comment', `// Mine\n${JSON.stringify(tagged(task(1)))}`, /not valid JSON/],
  ['an empty file', '\n', /is empty/],
  ['no tasks', tagged(), /has no tasks/],
  ['a task with no id', tagged(task(1), { title: 'A' }), /tasks\[1\]\.id: Expected a number/],
  ['too many tasks', tagged(task(1, { subtasks: many(5000, task) })), /limit of 5,000 tasks/],
  ['deep nesting', tagged(nested(9)), /limit of 8 levels/],
  ['a long text', tagged(task(1, { details: 'x'.repeat(100_001) })), /characters for the task 1/],
  ['too much text', tagged(...many(60, (id) => task(id, { details: 'x'.repeat(1e5) }))), /5 MB/],
  ['too many cycles', tagged(...many(202, (id) => needs(id, id ^ 1))), /limit of 100 cycles/],
])('refuses %s', (_, source, message) => {
  expect(() => imported(source)).toThrow(message);
});

it("does not take a plan of Bloom's in JSON for Task Master's", () => {
  const plans = [
    { git: {}, tasks: [{ id: 'a', title: 'A' }] },
    { tasks: [{ id: 'a', title: 'A', instructions: 'Do it.', details: 'A stray key' }] },
  ];
  expect(plans.map((plan) => formatOf(JSON.stringify(plan)))).toEqual([null, null]);
});

it('makes a valid plan of any tasks, and loses no task or text', () => {
  const id = fc.integer({ min: 1, max: 5 });
  const dotted = fc.tuple(id, id).map((parts) => parts.join('.'));
  const awkward = fc.constantFrom(' #', ': ', '\n', '\n  ', '\t', '- ', '"', 'null', '\0', '---');
  const text = fc.string({ unit: fc.oneof(fc.string({ unit: 'grapheme' }), awkward) });
  const fields = {
    id,
    title: text,
    details: text,
    status: fc.constantFrom('pending', 'done', 'cancelled', 'deferred'),
    dependencies: fc.array(fc.oneof(id, dotted), { maxLength: 3 }),
  };
  const parent = fc.record({ ...fields, subtasks: fc.array(fc.record(fields), { maxLength: 4 }) });
  const flat = (tasks) => tasks.flatMap((each) => [each, ...flat(each.subtasks ?? [])]);
  fc.assert(
    fc.property(fc.array(parent, { minLength: 1, maxLength: 5 }), (tasks) => {
      const { ids, specs, entries } = imported(tagged(...tasks));
      expect(ids).toHaveLength(flat(tasks).length);
      const kept = flat(entries).map((entry) => entry['x-details'] ?? specs[entry.id].instructions);
      for (const { details } of flat(tasks)) {
        expect(kept.some((each) => each.startsWith(details.replaceAll('\0', '').trim()))).toBe(
          true,
        );
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});
