import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { reviewText } from './comments.ts';
import { reviewedFiles } from './files.ts';
import { placeIn } from './findings.ts';
import { startsFrom } from './gaps.ts';
import { lookAt, newsSince } from './looks.ts';
import { rowsOf } from './rows.ts';

const textOf = (lines) => lines.map((line) => `${line}\n`).join('');

function patchOf(path, before, after) {
  const patch = createTwoFilesPatch(
    `a/${path}`,
    `b/${path}`,
    textOf(before),
    textOf(after),
    undefined,
    undefined,
    { context: 3 },
  );
  return patch.replace(/^=+/, `diff --git a/${path} b/${path}`);
}

const filesOf = (...patches) => reviewedFiles([{ base: 'base', patch: patches.join('') }]);
const VIEW = {
  isFolded: () => false,
  openedOf: () => undefined,
  notesOf: () => [],
  findings: [],
  comments: [],
};
const OLD = Array.from({ length: 30 }, (_, n) => `line ${n + 1}`);

it('gives both whole files, rightly numbered, once every gap is open', () => {
  const edits = fc.array(
    fc.constantFrom('keep', 'keep', 'keep', 'keep', 'keep', 'keep', 'drop', 'add'),
    { minLength: 30, maxLength: 30 },
  );
  const property = fc.property(edits, fc.boolean(), (chosen, sideBySide) => {
    const now = OLD.flatMap(
      (line, n) => ({ keep: [line], drop: [], add: [line, `new ${n}`] })[chosen[n]],
    );
    fc.pre(chosen.some((edit) => edit !== 'keep'));
    const shown = Object.fromEntries(OLD.map((_, gap) => [gap, { top: 20, bottom: 20 }]));
    const opened = { old: [...OLD], shown };
    const files = filesOf(patchOf('a.txt', OLD, now));
    const rows = rowsOf(files, { ...VIEW, sideBySide, openedOf: () => opened });
    const lines = [...new Set(rows.flatMap((row) => row.lines ?? []))].filter(Boolean);
    const sideOf = (side) =>
      lines.filter((line) => line[side]).map((line) => [line[side], line.text]);
    expect(sideOf('before')).toEqual(OLD.map((text, n) => [n + 1, text]));
    expect(sideOf('after')).toEqual(now.map((text, n) => [n + 1, text]));
    expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
    expect([startsFrom(files[0], OLD), startsFrom(files[0], ['other', ...OLD])]).toEqual([
      true,
      false,
    ]);
  });
  fc.assert(property, { seed: 24, numRuns: 200 });
});

describe('a comment', () => {
  const comment = {
    id: 'c',
    file: 'a.txt',
    path: 'a.txt',
    line: { side: 'after', number: 2, text: 'tax' },
  };
  const above = (now) => {
    const rows = rowsOf(filesOf(patchOf('a.txt', [], now)), { ...VIEW, comments: [comment] });
    const row = rows[rows.findIndex(({ kind }) => kind === 'comment') - 1];
    return row.lines?.[0].after ?? row.kind;
  };

  it('follows its line, and heads the file once that is gone', () => {
    expect([above(['a', 'tax']), above(['a', 'b', 'c', 'tax']), above(['a', 'b'])]).toEqual([
      2,
      4,
      'file',
    ]);
  });

  it('quotes its line so that no backtick ends the quotation', () => {
    const line = { side: 'before', number: 7, text: '``` done' };
    expect(reviewText('', [{ ...comment, line, text: 'Keep this. ' }])).toBe(
      'Act on the review of a.txt\n\nOn a.txt:7 (a removed line):\n````\n``` done\n````\nKeep this.',
    );
  });
});

it.each([
  ['`src/tax.js:12` rounds down.', 'src/tax.js', 12],
  ['Unlike src/cart.js, tax.js (line 3) has no test.', 'src/tax.js', 3],
  ['In `src/tax.js`, lines 8-9, it throws.', 'src/tax.js', 8],
  ['Nothing calls src/cart.js.', 'src/cart.js', undefined],
  ['index.js:4 is wrong.', undefined, undefined],
])('places the finding "%s"', (text, file, number) => {
  const place = placeIn(text, ['src/tax.js', 'src/cart.js', 'a/index.js', 'b/index.js']);
  expect([place?.file, place?.line?.number]).toEqual([file, number]);
});

it('tells what is new since a look: changed, added and dropped files, and lines that went', () => {
  const [same, dropped] = [patchOf('same', [], ['x']), patchOf('dropped', [], ['x'])];
  const look = lookAt(filesOf(same, dropped, patchOf('mended', [], ['a', 'debug'])));
  const news = newsSince(
    look,
    filesOf(same, patchOf('mended', [], ['a', 'b']), patchOf('new', [], ['x'])),
  );
  expect([...news.changed].map(([id, { withdrawn }]) => [id, withdrawn])).toEqual([
    ['mended', 1],
    ['new', 0],
  ]);
  expect(news.gone).toEqual(['dropped']);
});
