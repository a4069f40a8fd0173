import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { VARIABLE_NAMES } from '@bloom/settings';
import { expect, it } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const pages = ['.', 'docs', 'deploy'].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name)),
);
const read = (page) => readFileSync(join(ROOT, page), 'utf8');

/** As GitHub names a page's headings. */
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  [...read(page).matchAll(/\]\((?![a-z]+:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].map(
    ([, file, anchor]) => ({ page, file: file ? join(dirname(page), file) : page, anchor }),
  );

it('names every variable that Bloom reads', () => {
  const docs = pages.filter((page) => page.startsWith('docs/'));
  const named = new Set(docs.flatMap((page) => read(page).match(/\w+/g)));
  expect(VARIABLE_NAMES.filter((name) => !named.has(name))).toEqual([]);
});

it('links only to files and headings that exist', () => {
  const links = pages.flatMap(linksOf);
  const broken = links.filter(
    ({ file, anchor }) =>
      !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(broken).toEqual([]);
});

it('lists every page in the README', () => {
  const listed = linksOf('README.md').map(({ file }) => file);
  expect(pages.filter((page) => !listed.includes(page))).toEqual(['README.md']);
});
