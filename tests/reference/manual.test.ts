import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { VARIABLE_NAMES } from '@bloom/settings';
import { expect, it } from 'vitest';

const DOCS = fileURLToPath(new URL('../../docs', import.meta.url));
const pages = readdirSync(DOCS).filter((name) => name.endsWith('.md'));
const read = (page) => readFileSync(join(DOCS, page), 'utf8');

/** As GitHub names a page's headings. */
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

it('names every variable that Bloom reads', () => {
  const named = new Set(pages.flatMap((page) => read(page).match(/\w+/g)));
  expect(VARIABLE_NAMES.filter((name) => !named.has(name))).toEqual([]);
});

it('links only to files and headings that exist', () => {
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?![a-z]+:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].map(
      ([, file, anchor]) => ({ page, file: file || page, anchor }),
    ),
  );
  const broken = links.filter(
    ({ file, anchor }) =>
      !existsSync(join(DOCS, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(broken).toEqual([]);
});
