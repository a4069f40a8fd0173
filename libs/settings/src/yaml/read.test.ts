import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { loadYaml } from './document.ts';
import { editYaml } from './edit.ts';
import { describeProblem } from './problems.ts';
import { parseYaml, readYaml } from './read.ts';

const limits = { maxBytes: 2 ** 20 };
const parse = (text) => parseYaml(text, 'f.yaml', limits);

it('keeps scalars as they were typed, and drops empty ones', () => {
  const { value } = parse('a: [007, 1.10, no, 2024-01-02, "null", ~]\nb:\n__proto__: x');
  expect(Object.entries(value)).toEqual([
    ['a', ['007', '1.10', 'no', '2024-01-02', 'null']],
    ['__proto__', 'x'],
  ]);
});

it('expands aliases and merges, and locates each value where it is written', () => {
  const yaml = parse('base: &b\n  x: 1\n  y: 2\nlist:\n  -\n  - y: 3\n    <<: *b\n');
  expect(yaml.value.list).toEqual([{ x: '1', y: '3' }]);
  const lineOf = (key) => yaml.locate(['list', 0, key]).line;
  expect(['x', 'y', 'missing'].map(lineOf)).toEqual([2, 6, 6]);
});

it.each([
  ['a BOM before a list', '\uFEFF- a\n- b', ['a', 'b']],
  ['a BOM before an indented key', '\uFEFF  a: 1\n  b: 2', { a: '1', b: '2' }],
  ['a CR at the very end', 'a: 1\r', { a: '1' }],
  ['control characters in quotes or a comment', 'a: "\x7f" # \x1b', { a: '\x7f' }],
  ['tags', 'a: !!binary aGk=\nb: !mine x', { a: 'aGk=', b: 'x' }],
  ['nesting at the limit', `${'['.repeat(64)}x${']'.repeat(64)}`, expect.any(Array)],
])('reads %s', (_, text, value) => {
  expect(parse(text)).toMatchObject({ value, problems: [] });
});

it('keeps a closing "---" and its comments through an edit', () => {
  const edited = editYaml(parse('a: 1\n---\n# later\n'), (document) => document.set('b', 'x'));
  expect(edited).toBe('a: 1\nb: x\n---\n# later\n');
});

it.each([
  ['an unknown tag', 'a: !important text', /tag/],
  ['a repeated key', 'a: { b: 1, b: 2 }', /repeated/],
  ['two documents', 'a: 1\n---\nb: 2', /more than one/],
  ['too many tokens', '\n'.repeat(2_000_001), /limit of 2 million/],
  ['nesting past the stack', '- '.repeat(20_000), /over the limit of 64/],
])("throws at %s in another tool's file", (_, text, message) => {
  expect(() => loadYaml(text)).toThrow(message);
});

const bomb = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);

it.each([
  ['tabs', 'a:\n\tb: 1', /^f.yaml:2:1: error: .*tabs/],
  ['a colon in text', 'a: 1\nb: fix: this', /^f.yaml:2:.*Put text in quotes/],
  ['a control character', 'a: 1\nb: x\x1b[0m', /^f.yaml:2:5: .*non-printable/],
  ['two documents', 'a: 1\n---\nb: 2', /^f.yaml:2:.*more than one/],
  ['text that starts with a star', 'a: *.ts', /put it in quotes/],
  ['an alias inside its anchor', 'a: &a [*a]', /no complete &a/],
  ['an alias bomb', ['a0: &a0 [x]', ...bomb].join('\n'), /Aliases expand .* limit of 1 MB/],
  ['deep nesting', `a: ${'['.repeat(100)}${']'.repeat(100)}`, /over the limit of 64/],
  ['nesting past the stack', '['.repeat(20_000) + ']'.repeat(20_000), /over the limit of 64/],
])('refuses %s', (_, text, message) => {
  const { value, problems } = parse(text);
  expect(value).toBeUndefined();
  expect(describeProblem(problems[0])).toMatch(message);
});

it.each(['utf16le', 'latin1'])('asks for UTF-8 when a file is %s', (encoding) => {
  const file = join(scratchFolder(), 'f.yaml');
  writeFileSync(file, 'name: café', encoding);
  expect(readYaml(file, limits).problems).toMatchObject([{ hint: 'Save it as UTF-8.' }]);
});
