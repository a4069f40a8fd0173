import { expect, it } from 'vitest';
import { withStep } from './steps.ts';

const stepOf = (tool, text, source = 'reviewer') =>
  withStep({ time: '2030-01-01T00:00:00Z', source, kind: 'tool_call', tool, text }).step;

it.each([
  ['read_file', { path: 'src/a.js', from: 1, to: 80 }, 'Read src/a.js 1–80'],
  ['read_file', { path: 'src/a.js', from: 40, to: null }, 'Read src/a.js from line 40'],
  ['read_file', { path: 'src/a.js', to: 'all' }, 'Read src/a.js'],
  ['list_files', {}, 'Listed the files'],
  ['list_files', { path: 'src', glob: '*.ts' }, 'Listed *.ts in src'],
  ['search', { pattern: 'total\\(', path: 'src' }, 'Searched for "total\\(" in src'],
  ['history', { path: 'a.js', line: 7 }, 'Read the history of a.js:7'],
  ['run', { command: 'cd web\nnpm test' }, 'Ran cd web npm test'],
  ['run', { command: '🌱'.repeat(201) }, `Ran ${'🌱'.repeat(200)}…`],
  ['read_diff', { path: 'a.js' }, 'Read the diff of a.js'],
  ['read_task', { task: 'add-tax', part: 'log' }, 'Read the log of task add-tax'],
  ['made_up', [1], 'Called made_up'],
])('words %s %j', (tool, input, done) => {
  expect(stepOf(tool, JSON.stringify(input)).done).toBe(done);
});

it('words a call that is under way, or whose input is cut off', () => {
  expect(stepOf('read_file', '{"path":"a.js"}', 'qa specialist').doing).toBe('reading a.js');
  expect(stepOf('read_file', '{"path":"a.').done).toBe('Read');
});

it("leaves an engineer's tool of the same name alone", () => {
  expect(stepOf('read_file', '{"path":"a.js"}', 'gemini')).toBeUndefined();
});
