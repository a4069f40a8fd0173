import { makeRepo } from '@bloom/testing';
import { expect, it } from 'vitest';
import { diffLines } from './diff-lines.ts';

it("numbers the lines of git's patch, and takes none of them for a header", () => {
  const repo = makeRepo();
  repo.write({ 'a b/notes.sql': 'one\n-- a comment\nthree\n' });
  repo.git('add', '.');
  repo.write({ 'a b/notes.sql': 'one\n++ a sum\ndiff --git a/x b/x\nthree\n' });
  expect(diffLines(repo.git('diff'))).toEqual([
    { kind: 'file', text: 'a b/notes.sql' },
    { kind: 'note', text: '@@ -1,3 +1,4 @@' },
    { kind: 'same', text: ' one', number: 1 },
    { kind: 'removed', text: '--- a comment', number: 2 },
    { kind: 'added', text: '+++ a sum', number: 2 },
    { kind: 'added', text: '+diff --git a/x b/x', number: 3 },
    { kind: 'same', text: ' three', number: 4 },
  ]);
});
