import fc from 'fast-check';
import { expect, it } from 'vitest';
import { groupByFolder } from './grouping.ts';

const many = (count, name) => Array.from({ length: count }, (_, n) => name(n));
const linesFor = (paths) => groupByFolder(paths).map(({ line }) => line);

it('names every file, and gives a folder of many one line', () => {
  const pages = [...'abcdef'].map((name) => `dist/${name}.js`);
  expect(linesFor(['out/b', ...pages, 'out/a', '.env'])).toEqual([
    '.env',
    'dist/ (6 files): a.js, b.js, c.js, d.js, e.js, f.js',
    'out/a',
    'out/b',
  ]);
});

it('counts the fullest folders, and still names a lone file among them', () => {
  const paths = [
    ...many(5000, (n) => `target/deps/${n}.o`),
    ...many(3000, (n) => `target/cache/${n}/data`),
    'target/thesis.md',
    'zz/notes.md',
  ];
  expect(linesFor(paths)).toEqual([
    'target/cache/ (3,000 files, in it and below)',
    'target/deps/ (5,000 files)',
    'target/thesis.md',
    'zz/notes.md',
  ]);
  expect(linesFor(many(1500, (n) => `${n}.log`))).toHaveLength(1500);
});

it('puts each file in one group, whose line is the file or a folder that holds it', () => {
  const folder = fc.array(fc.constantFrom('a/', 'b/', 'é c/', '.git/'), { maxLength: 3 });
  const batches = fc.array(fc.tuple(folder, fc.nat(900)), { maxLength: 8 });
  const property = fc.property(batches, (all) => {
    const paths = all.flatMap(([at, count], batch) =>
      many(count, (n) => `${at.join('')}${batch}-${n}`),
    );
    const groups = groupByFolder(paths);
    expect(groups.flatMap((group) => group.paths).sort()).toEqual(paths.sort());
    const stray = groups.flatMap(({ line, paths: own }) =>
      own.filter((path) => !path.startsWith(line.replace(/ \(.*/, ''))),
    );
    expect(stray).toEqual([]);
  });
  fc.assert(property, { seed: 18, numRuns: 50 });
});
