import { expect, it } from 'vitest';
import { gistOf, rowsOf } from './rows.ts';

const at = (second) => new Date(second * 1000).toISOString();
const transcript = (...said) =>
  said.map(([kind, text, more], index) => ({
    ...{ time: at(index * 2), source: 'agent', kind, text },
    ...more,
  }));
const shown = (rows) =>
  rows.map((row) => row.question?.id ?? [row.entry.text, row.result].filter(Boolean).join(' => '));

it('puts each result under its own call, however late it comes', () => {
  const entries = transcript(
    ['tool_call', 'first', { call: 'a' }],
    ['tool_call', 'second', { call: 'b' }],
    ['notice', 'Allowed'],
    ['tool_result', '2', { call: 'b' }],
    ['tool_result', '1', { call: 'a' }],
    ['tool_result', 'of no call'],
  );
  expect(shown(rowsOf(entries, []))).toEqual([
    'first => 1',
    'second => 2',
    'Allowed',
    'of no call',
  ]);
});

it('joins lines of one kind from one source, and leaves the entries as they were', () => {
  const entries = transcript(
    ['prompt', 'Go'],
    ['prompt', 'On'],
    ['text', 'one'],
    ['text', 'two'],
    ['output', 'three'],
    ['output', 'four', { source: 'setup' }],
  );
  expect(shown(rowsOf(entries, []))).toEqual(['Go', 'On', 'one\ntwo', 'three', 'four']);
  expect(entries[2].text).toBe('one');
});

it('places questions by when they were asked', () => {
  const questions = [
    { id: 'last', askedAt: at(9) },
    { id: 'between', askedAt: at(1) },
  ];
  const rows = rowsOf(transcript(['text', 'one'], ['text', 'two']), questions);
  expect(shown(rows)).toEqual(['one', 'between', 'two', 'last']);
});

it.each([
  ['{"description":"Test","command":"npm test\\necho done"}', 'npm test'],
  ['{"file_path":"/top/src/a.ts","content":"x"}', 'src/a.ts'],
  ['{"questions":[]}', ''],
  ['Read a file\n{"path":"a"}', 'Read a file'],
  ['{"cut off', '{"cut off'],
])('gives the gist of %s', (input, gist) => {
  expect(gistOf(input, '/top')).toBe(gist);
});
