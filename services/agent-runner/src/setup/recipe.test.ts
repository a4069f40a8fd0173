import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { repoAt, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { filesMatching } from './files.ts';
import { recipeFor } from './recipe.ts';

const json = JSON.stringify;
const PLAIN = { 'package.json': '{}', 'package-lock.json': '{}', 'requirements.txt': 'shop-ui\n' };
const PREPARES = { ...PLAIN, 'package.json': json({ scripts: { prepare: 'tsc' } }) };
const AGAIN = 'npm install --no-save --prefer-offline --no-audit --no-fund';
const VENV = 'python3 -m venv .venv';

function folderWith(files) {
  const folder = repoAt(scratchFolder());
  folder.write(files);
  return folder.path;
}

it.each([
  ['npm ci', PLAIN, [], 'npm ci', ''],
  ['npm ci', PREPARES, [], 'npm ci', AGAIN],
  ['A="b c" npm ci', PREPARES, [], 'A="b c" npm ci', `A="b c" ${AGAIN}`],
  ['npm ci && npm run build || true', PLAIN, [], 'npm ci', 'npm run build || true'],
  ['npm ci\nnpm run build\n', PREPARES, [], 'npm ci', `${AGAIN}; npm run build\n`],
  ['npm ci && make', PLAIN, ['Makefile'], 'npm ci && {\nmake\n}', ''],
  ['npm ci && make', PREPARES, ['Makefile'], 'npm ci', `${AGAIN} && make`],
  [
    'export A=$B; date; npm ci',
    PREPARES,
    ['a'],
    'export A=$B && date && npm ci',
    `export A=$B && ${AGAIN}`,
  ],
  [
    'cd web && npm ci && make',
    { 'web/package.json': '{}', 'web/package-lock.json': '' },
    [],
    'cd web && npm ci',
    'cd web && make',
  ],
  ['make deps; true', PLAIN, ['Makefile'], 'make deps; true', ''],
  [
    `${VENV}; .venv/bin/pip install -r requirements.txt`,
    PLAIN,
    [],
    `${VENV} && .venv/bin/pip install -r requirements.txt`,
    '',
  ],
  [
    `${VENV} && . .venv/bin/activate && pip install -e '.[dev]'`,
    PLAIN,
    [],
    `${VENV} && . .venv/bin/activate && pip install -e '.[dev]'`,
    ". .venv/bin/activate && pip install -e '.[dev]'",
  ],
  [`${VENV} && pip install shop-ui`, PLAIN, [], VENV, 'pip install shop-ui'],
])('divides %j', async (command, files, given, make, redo) => {
  expect(await recipeFor(command, folderWith(files), given)).toMatchObject({ make, redo });
});

it.each([
  'make deps',
  'make config && npm ci',
  'npm ci || npm install',
  'npm ci | tee log',
  'npm ci & wait',
  'npm ci $FLAGS',
  'npm ci --prefix=web',
  'npm install left-pad',
  'npm install --no-package-lock',
  'pnpm install',
  'if true; then npm ci; fi',
  '# npm ci',
  'pip install -r requirements.txt',
])('does not know what %j depends on', async (command) => {
  expect(await recipeFor(command, folderWith(PLAIN))).toBeUndefined();
});

it.each([
  [{ 'package.json': json({ scripts: { preinstall: 'node login.js' } }) }, 'preinstall'],
  [{ 'package.json': json({ dependencies: { a: 'file:../a' } }) }, 'outside the repo'],
  [{ 'package.json': '{ "name": ' }, 'cannot read package.json'],
  [{ 'binding.gyp': '' }, 'compiles'],
  [{ '.npmrc': 'install-links=true' }, "repo's own packages"],
])('keeps nothing of an install with %j', async (files, reason) => {
  await expect(recipeFor('npm ci', folderWith({ ...PLAIN, ...files }))).rejects.toThrow(reason);
});

async function inputsOf(command, files, given = undefined) {
  const top = folderWith({
    ...files,
    'src/app.js': '',
    'README.md': '',
    'examples/package.json': '',
  });
  return filesMatching(top, (await recipeFor(command, top, given)).inputs);
}

it.each([
  [
    'npm ci',
    {
      'package.json': `\uFEFF${json({ workspaces: ['./packages/*/'], dependencies: { a: 'file:vendor/a (1).tgz' } })}\r\n`,
      'packages/ui/package.json': json({ dependencies: { b: 'file:../../vendor/b' } }),
      ...{
        'package-lock.json': '',
        '.npmrc': '',
        '.nvmrc': '',
        'mise.toml': '',
        'patches/a.patch': '',
      },
      ...{ 'vendor/a (1).tgz': '', 'vendor/b/lib/b.js': '' },
    },
  ],
  [
    'pnpm install --frozen-lockfile',
    {
      'pnpm-workspace.yaml':
        'packages: ["apps/**", "!apps/old"]\npatchedDependencies: { a: fixes/a.diff }',
      ...{
        'package.json': '{}',
        'pnpm-lock.yaml': '',
        'apps/a/b/package.json': '{}',
        'fixes/a.diff': '',
      },
    },
  ],
  [
    `${VENV} && .venv/bin/python -m pip install -rdeps/dev.txt`,
    {
      'deps/dev.txt':
        '\uFEFF-r base.txt # and -r no.txt\r\n--constraint=pins.txt\r\n-e ./lib[x]\r\n./a.whl\r\n',
      ...{
        'deps/base.txt': '-r dev.txt',
        'deps/pins.txt': '',
        'lib/pyproject.toml': '',
        'a.whl': '',
      },
    },
  ],
])('knows the inputs of %s', async (command, files) => {
  expect(await inputsOf(command, files)).toEqual(Object.keys(files).sort());
});

it("quotes no file of the machine's that a link leads to", async () => {
  const top = folderWith({});
  symlinkSync(join(folderWith({ secret: '/hunter2' }), 'secret'), join(top, 'r.txt'));
  const reading = recipeFor(`${VENV} && .venv/bin/pip install -r r.txt`, top);
  await expect(reading).rejects.toThrow(/^Bloom cannot read r.txt$/);
});

it('takes a folder, a glob and a link for the files that they stand for', async () => {
  const top = folderWith({ 'a/b/c': '', 'd/e.lock': '', 'd/f': '', real: '', other: '' });
  symlinkSync('real', join(top, 'link'));
  expect(await filesMatching(top, ['a/', '**/*.lock', 'link', 'none'])).toEqual([
    'a/b/c',
    'd/e.lock',
    'link',
    'real',
  ]);
  symlinkSync('..', join(top, 'out'));
  await expect(filesMatching(top, ['out'])).rejects.toThrow('out leads out of the repo');
});
