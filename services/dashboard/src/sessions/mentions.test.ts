import { expect, it } from 'vitest';
import { filesMatching, mentionAt, mentionOf } from './mentions.ts';

it.each([
  ['@|', { query: '', start: 0, end: 1 }],
  ['See @src/t|ax now', { query: 'src/t', start: 4, end: 12 }],
  ['ada@exa|', undefined],
  ['@tax.js |', undefined],
])('finds the mention in %s', (marked, mention) => {
  expect(mentionAt(marked.replace('|', ''), marked.indexOf('|'))).toEqual(mention);
});

it("offers files by their own name first, then by their path's letters", () => {
  const paths = ['tests/a/x.js', 'tax/index.js', 'README.md', 'src/syntax.js', 'src/cart/Tax.js'];
  expect(filesMatching(paths, 'tax')).toEqual([
    'src/cart/Tax.js',
    'src/syntax.js',
    'tax/index.js',
    'tests/a/x.js',
  ]);
});

it('quotes a path with a space in it', () => {
  expect(['a.js', 'my notes.md'].map(mentionOf)).toEqual(['@a.js ', '@"my notes.md" ']);
});
