import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { imported } from '../fixtures/imports.ts';
import { formatOf } from './recognise.ts';

const SAMPLE = readFileSync(new URL('../fixtures/spec-kit-tasks.txt', import.meta.url), 'utf8');
const lines = (...all) => imported(all.join('\n'));

it('keeps the order of the file, and runs neighbours marked [P] together', () => {
  const { waits, statuses, warnings } = imported(SAMPLE);
  expect(waits).toEqual({
    T001: '',
    T002: 'T001',
    T003: 'T002',
    T004: 'T002',
    T005: 'T003 T004',
    T006: 'T003 T004',
    T007: 'T001 T003 T004 T005 T006',
    T008: 'T007',
    T009: 'T007 T008',
  });
  expect(Object.keys(statuses).filter((id) => statuses[id] === 'done')).toEqual(['T001', 'T002']);
  expect(warnings).toEqual([]);
});

it("tells an agent its task's lines, its phase and where the spec is", () => {
  const { specs } = imported(SAMPLE, { pathInRepo: 'specs/001-export/tasks.md' });
  expect(specs.T005).toMatchObject({
    title: 'Write the rows in src/rows.py',
    phase: 'Phase 2: User Story 1 - Download (Priority: P1)',
    paths: ['src/rows.py'],
    repo: 'api',
  });
  for (const part of [
    '[US1] Write the rows in src/rows.py\n\n- Quote commas: see #12\n- [ ] Keep the order\n\n```py\n# not a heading\n```',
    'specs/001-export/tasks.md',
    'A clerk downloads the orders.',
    'The download works.',
  ]) {
    expect(specs.T005.instructions).toContain(part);
  }
  expect(specs.T005.instructions).not.toContain('Write these first.');
  expect(specs.T003.instructions).toContain('Write these first.');
  expect([specs.T003.paths, specs.T004.paths]).toEqual([
    ['tests/test_header.py'],
    ['tests/test_quoting.py'],
  ]);
  expect(specs.T007.title).toBe('Serve it (depends on T001, T003-T005)');
});

it.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['spaces at the ends of lines', (text) => text.replaceAll('\n', '  \n')],
  ['colour codes', (text) => text.replace(/^## .*/gm, '\x1b[1m$&\x1b[0m')],
  ['stars for bullets', (text) => text.replace(/^- \[/gm, '* [')],
  ['no-break spaces', (text) => text.replace(/^- \[ \] /gm, '-\u00A0[\u00A0]\u00A0')],
])('reads a file with %s as a clean one', (_, change) => {
  expect(imported(change(SAMPLE))).toEqual(imported(SAMPLE));
});

it('keeps the order past tasks that were done early or cancelled', () => {
  const { waits, statuses, warnings } = lines(
    '- [ ] T1 One',
    '- [x] T2 Two',
    '- [ ] ~~T3 Three~~',
    '- [~] T4 Four',
  );
  expect(statuses).toEqual({ T1: 'todo', T2: 'done', T3: 'cancelled', T4: 'blocked' });
  expect(waits.T4).toBe('T1 T2');
  expect(warnings).toEqual([expect.stringMatching(/blocked.*: T4\./)]);
});

it('makes subtasks of indented tasks, and keeps a wrapped line with its task', () => {
  const { specs, waits } = lines(
    '- [ ] T1 The writer',
    '\t- [x] T1a The header',
    '\t- [ ] T1b The rows,',
    'each on a line',
    '- [ ] T2 The route',
  );
  expect(waits).toEqual({ T1: 'T1a T1b', T1a: '', T1b: 'T1a', T2: 'T1' });
  expect(specs.T1b.instructions).toMatch(/^The rows,\s+each on a line[^]*"The writer"/);
});

it('reads tasks that are headings, and a summary of them only for its ticks', () => {
  const { specs, statuses, warnings } = lines(
    '## Phase 1',
    '### T001: The header',
    '- [x] Names',
    '### T002: The rows',
    '#### Notes',
    'Quote commas.',
    '### - [ ] T003 [US1] The route',
    '### T001-T003 in short',
    '## Progress',
    '- [x] T002 Rows',
  );
  expect(statuses).toEqual({ T001: 'done', T002: 'done', T003: 'todo' });
  expect(specs.T002.instructions).toBe('The rows\n\n#### Notes\nQuote commas.');
  expect(warnings).toEqual(['"Progress" was left out, as it only repeats T002.']);
});

it('keeps the tasks of a phase that counts from 1 again', () => {
  const { waits } = lines('## Phase 1', '- [ ] T1 One', '## Phase 2', '- [ ] T1 Another');
  expect(waits).toEqual({ T1: '', 'T1-2': 'T1' });
});

it('says what it could not use', () => {
  const { waits, warnings } = lines(
    '- [ ] T1 One (depends on T2)',
    '- [ ] T2 Two, after T7',
    '- [ ] Tell the team',
  );
  expect(waits).toEqual({ T1: '', T2: 'T1' });
  expect(warnings).toEqual([
    'Checkboxes with no id such as T001 did not become tasks: 1, from "Tell the team" on.',
    'T2 will not wait for T7: the file has no such task.',
    'T1 will not wait for T2: the dependencies form a cycle, T1 → T2 → T1.',
  ]);
});

it('shortens a long title, and keeps all of it in the instructions', () => {
  const description = 'Quote commas '.repeat(20).trim();
  const { title, instructions } = lines(`- [x] T1 ${description}`).specs.T1;
  expect(title).toBe(`${'Quote commas '.repeat(7)}Quote…`);
  expect(instructions).toBe(description);
});

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('\n');
const wide = (name) => many(400, (n) => `- [ ] T${name}${n} [P] A`);

it.each([
  ['prose', '# Plan\n\n- [ ] Think', /neither a Task Master/],
  ['examples alone', '```\n- [ ] T1 One\n```', /has no task/],
  ['an open code block', '- [ ] T1 One\n```\n- [ ] T2 Two', /never closed/],
  ['too many lines', `- [ ] T1 One${'\n'.repeat(200_000)}`, /limit of 200,000 lines/],
  ['too many tasks', many(5001, (n) => `- [ ] T${n} A`), /limit of 5,000 tasks/],
  ['deep nesting', many(10, (n) => `${'  '.repeat(n)}- [ ] T${n} A`), /limit of 8 levels/],
  ['too many dependencies', `${wide(1)}\n## Next\n${wide(9)}`, /limit of 100,000 dependencies/],
])('refuses %s', (_, source, message) => {
  expect(() => imported(source)).toThrow(message);
});

it("does not take a plan of Bloom's that quotes a task for Spec Kit's", () => {
  expect(formatOf('tasks:\n  - id: a\n    instructions: |\n      - [ ] T001 One')).toBeNull();
});
