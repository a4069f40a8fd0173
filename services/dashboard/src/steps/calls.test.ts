import { expect, it } from 'vitest';
import { callOf, relative } from './calls.ts';

const read = (tool, input, result = undefined) =>
  callOf({
    entry: { tool, text: typeof input === 'string' ? input : JSON.stringify(input) },
    result,
    folder: '/top',
  });

it.each([
  ['/top/src/a.ts:3 and "/top/.env"', 'src/a.ts:3 and ".env"'],
  ['ls /top /top/ && pwd', 'ls . . && pwd'],
  ['/top-two/a /top.old /other/top/a', '/top-two/a /top.old /other/top/a'],
])('names the paths in %s from the top', (text, expected) => {
  expect(relative(text, '/top')).toBe(expected);
});

it.each([
  ['Bash', { description: 'Test', command: 'cd /top && npm test' }, 'npm test'],
  ['execute', 'Run echo {"a"} {"command":["bash","-lc","echo hi"]}', 'echo hi'],
  ['execute', 'ls /top/src', 'ls src'],
])("reads %s's command from %j", (tool, input, command) => {
  expect(read(tool, input)).toMatchObject({ kind: 'command', command });
});

it("reads every agent's edits, and leaves their text as it is", () => {
  const edit = { path: 'a.js', before: 'one', after: '/top/two' };
  const strings = { old_string: 'one', new_string: '/top/two' };
  const calls = [
    read('Edit', { file_path: '/top/a.js', ...strings }),
    read('MultiEdit', { file_path: '/top/a.js', edits: [strings, null] }),
    read('edit', 'a.js {"filePath":"/top/a.js","oldString":"one","newString":"/top/two"}'),
    read('edit', 'Edit a.js', { text: '', edits: [{ ...edit, path: '/top/a.js' }] }),
  ];
  expect(calls.map(({ edits }) => edits)).toEqual(calls.map(() => [edit]));
});

it('says that a file was written only once it was', () => {
  const write = (result) => read('Write', { file_path: '/top/a.js', content: 'x' }, result);
  const refused = { text: '<tool_use_error>Read it first.</tool_use_error>', failed: true };
  expect(write(undefined).verb).toBe('Write');
  expect(write(refused)).toMatchObject({ verb: 'Write', failed: true, output: 'Read it first.' });
  expect(write({ text: 'Done' }).verb).toBe('Wrote');
});

it.each([
  ['Grep', { pattern: 'VAT', path: '/top/src' }, 'Searched for', 'VAT'],
  ['mcp__bloom_workspace__browser_go', { url: 'http://a' }, 'Browser go', 'http://a'],
  ['read', 'Read a file {"path":"a"}', 'Read', 'Read a file'],
  ['Edit', '{"cut off', 'Edit', '{"cut off'],
])('says %s in a line', (tool, input, verb, gist) => {
  expect(read(tool, input)).toMatchObject({ kind: 'other', verb, gist });
});

it('shows a picture that was read only if it is in the workspace', () => {
  const picture = (file_path) => read('Read', { file_path }, { text: '[image]' }).picture;
  expect(['/top/a.png', '/tmp/a.png', '/top/a.js'].map(picture)).toEqual([
    'a.png',
    undefined,
    undefined,
  ]);
});

it("drops a reminder for the model from a result's end, and from nowhere else", () => {
  const reminder = '<system-reminder>\nBe careful\n</system-reminder>';
  const output = (text) => read('Read', {}, { text }).output;
  expect(output(`one\n\n${reminder}\n`)).toBe('one');
  expect(output(`${reminder}\ntwo`)).toBe(`${reminder}\ntwo`);
});
