import { describe, expect, it } from 'vitest';
import { piecesOf } from './colour.ts';
import { filesIn, hunksBetween, pairsOf } from './patch.ts';

const header = (path) => `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n`;
const short = ({ kind, before, after, text }) => [kind, before, after, text];

describe("git's patch", () => {
  it('gives numbered lines, of which one that looks like a header is content', () => {
    const body =
      '@@ -4,2 +4,3 @@ function tax\n a\r\n--- b\n\\ No newline at end of file\n+++ c\n+diff --git a/x b/x\n';
    const [file, ...others] = filesIn(header('q.sql') + body);
    expect([file.path, file.added, file.removed, others]).toEqual(['q.sql', 2, 1, []]);
    expect(file.hunks[0].lines.map(short)).toEqual([
      ['same', 4, 4, 'a\r'],
      ['removed', 5, undefined, '-- b'],
      ['added', undefined, 5, '++ c'],
      ['added', undefined, 6, 'diff --git a/x b/x'],
    ]);
    expect(file.hunks[0].lines[1].unended).toBe(true);
  });

  it('names renamed, deleted, binary and quoted files', () => {
    const patch = [
      'diff --git a/a b.txt b/c d.txt\nsimilarity index 100%\nrename from a b.txt\nrename to c d.txt\n',
      'diff --git a/old b/old\ndeleted file mode 100644\n--- a/old\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n',
      'diff --git "a/\\303\\251.png" "b/\\303\\251.png"\nnew file mode 100644\nBinary files /dev/null and b/x differ\n',
    ];
    expect(filesIn(patch.join(''))).toMatchObject([
      { path: 'c d.txt', oldPath: 'a b.txt', status: 'renamed' },
      { path: 'old', status: 'deleted', removed: 1 },
      { path: 'é.png', status: 'added', binary: true },
    ]);
  });

  it('is read wherever it was cut', () => {
    const lines =
      `${header('a')}@@ -1,2 +1,2 @@\n-a\n+b\n c\n${header('b')}@@ -0,0 +1 @@\n+d\n`.split(
        /(?<=\n)/,
      );
    for (let end = 1; end <= lines.length; end++)
      expect(filesIn(lines.slice(0, end).join(''))[0].path, `${end} lines`).toBe('a');
  });
});

it('sets each removed line beside the one that took its place', () => {
  const [{ lines }] = hunksBetween('a\nb\nc\nd', 'a\nB\nd\ne');
  expect(pairsOf(lines).map(([left, right]) => `${left?.text ?? ''}|${right?.text ?? ''}`)).toEqual(
    [...['a|a', 'b|B', 'c|', 'd|d', '|e']],
  );
});

it('keeps both sides of a line that is only removed', () => {
  expect(pairsOf(hunksBetween('a', '')[0].lines).map(({ length }) => length)).toEqual([2]);
});

it('colours a line by its language, and marks only the words that changed', () => {
  const [{ lines }] = hunksBetween('/* a\nb */ const rate = 1;', '/* a\nb */ const rate = 20;');
  const pieces = piecesOf('src/tax.ts', lines[2], lines);
  expect(pieces.map(({ text }) => text).join('')).toBe('b */ const rate = 20;');
  expect(pieces[0]).toEqual({ text: 'b */', syntax: 'hljs-comment' });
  expect(pieces.filter(({ changed }) => changed)).toEqual([
    { text: '20', syntax: 'hljs-number', changed: true },
  ]);
});
