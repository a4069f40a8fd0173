import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const files = ['docs', 'deploy', 'k8s', 'libs', 'services', 'tests']
  .flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((path) => join(folder, path)),
  )
  .filter((path) => !/\/(assets|fixtures|node_modules)\//.test(path));
const pages = [...readdirSync(ROOT), ...files].filter((path) => path.endsWith('.md'));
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

it('links only to files and headings that exist', () => {
  const links = pages.flatMap(linksOf);
  const broken = links.filter(
    ({ file, anchor }) =>
      !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(broken).toEqual([]);
});

it('has every page that the code names', () => {
  const source = files.filter((path) => /(?<!\.test)\.(tsx?|js|yaml)$|\/install$/.test(path));
  const named = source.flatMap(
    (path) => read(path).match(/docs\/(reference\/)?[a-z-]+\.md/g) ?? [],
  );
  expect(named).toContain('docs/models.md');
  expect(named.filter((page) => !pages.includes(page))).toEqual([]);
});

it('lists every page of the manual in the README', () => {
  const listed = linksOf('README.md').map(({ file }) => file);
  expect(pages.filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});
