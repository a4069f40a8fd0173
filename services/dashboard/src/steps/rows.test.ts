import { expect, it } from 'vitest';
import { rowsOf, withQuestions } from './rows.ts';

const at = (second) => new Date(second * 1000).toISOString();
const transcript = (...said) =>
  said.map(([kind, text, more], index) => ({
    ...{ time: at(index * 2), source: 'agent', kind, text },
    ...more,
  }));
const shown = (rows) =>
  rows.map(
    (row) =>
      row.question?.id ??
      [row.entry.text, row.printed, row.result?.text].filter(Boolean).join(' => '),
  );

it('puts each result under its own call, however late it comes', () => {
  const entries = transcript(
    ['tool_call', 'first', { call: 'a' }],
    ['tool_call', 'second', { call: 'b' }],
    ['notice', 'Allowed'],
    ['tool_result', '2', { call: 'b' }],
    ['tool_result', '1', { call: 'a' }],
    ['tool_result', 'of no call'],
  );
  expect(shown(rowsOf(entries))).toEqual(['first => 1', 'second => 2', 'Allowed', 'of no call']);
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
  expect(shown(rowsOf(entries))).toEqual(['Go', 'On', 'one\ntwo', 'three', 'four']);
  expect(entries[2].text).toBe('one');
});

it('places questions by when they were asked', () => {
  const questions = [
    { id: 'last', askedAt: at(9) },
    { id: 'between', askedAt: at(1) },
  ];
  const rows = withQuestions(rowsOf(transcript(['text', 'one'], ['notice', 'two'])), questions);
  expect(shown(rows)).toEqual(['one', 'between', 'two', 'last']);
});

it('gives each role its own result, though they use the same id', () => {
  const [a, b] = ['reviewer', 'qa specialist'].map((source) => ({ source, call: 'c' }));
  const entries = transcript(
    ['tool_call', 'a', a],
    ['tool_call', 'b', b],
    ['tool_result', 'B', b],
    ['tool_result', 'A', a],
    ['tool_call', 'again', a],
  );
  expect(shown(rowsOf(entries))).toEqual(['a => A', 'b => B', 'again']);
});

it("keeps output with the command that printed it, be that an agent's or Bloom's", () => {
  const rows = rowsOf(
    transcript(
      ['tool_call', 'ls', { tool: 'execute', call: 'a' }],
      ['output', 'a.js'],
      ['tool_result', 'done', { call: 'a' }],
      ['output', 'of no command'],
      ['notice', '$ npm ci'],
      ['output', 'added 3'],
      ['notice', '$ npm test'],
      ['output', '1 failed'],
      ['notice', 'The command exited with status 1.'],
    ),
  );
  expect(shown(rows)).toEqual([
    'ls => a.js => done',
    'of no command',
    '{"command":"npm ci"} => added 3',
    '{"command":"npm test"} => 1 failed\nThe command exited with status 1.',
  ]);
  expect(rows.map(({ result }) => result?.failed ?? false)).toEqual([false, false, false, true]);
});

it("names paths from where the agent said it works, or else from the workspace's folder", () => {
  const entries = transcript(['text', 'a'], ['tool_call', 'b', { folder: '/own' }], ['text', 'c']);
  expect(rowsOf(entries, '/top').map(({ folder }) => folder)).toEqual(['/top', '/own', '/own']);
});
