import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo } from '@bloom/testing';
import { expect, it } from 'vitest';
import { makeProject, refusal } from '../fixtures/worker.ts';
import { absoluteUrl } from './submodules.ts';

const LOCAL = ['-c', 'protocol.file.allow=always'];
const ALLOW_LOCAL = '[protocol "file"]\nallow = always\n';

function addSubmodule(repo, url, path) {
  repo.git(...LOCAL, 'submodule', 'add', url, path);
  repo.git(...LOCAL, 'submodule', 'update', '--init', '--recursive');
  repo.git('commit', '-m', `Add ${path}`);
}

it("checks out nested submodules from the owner's copies, with their servers gone", async () => {
  const { owner, cut } = makeProject();
  const [outer, inner] = [makeRepo({ 'outer.txt': 'outer' }), makeRepo({ 'inner.txt': 'inner' })];
  addSubmodule(outer, inner.path, 'deep');
  addSubmodule(owner, outer.path, 'vendor/lib');
  for (const { path } of [outer, inner]) rmSync(path, { recursive: true });

  const agent = await cut();
  expect(agent.read('vendor/lib/outer.txt')).toBe('outer');
  expect(agent.read('vendor/lib/deep/inner.txt')).toBe('inner');
  expect(agent.git('status', '--porcelain')).toBe('');
});

it('fetches one that the owner has no copy of, or says what to check', async () => {
  const { owner, cut, userConfig } = makeProject();
  addSubmodule(owner, makeRepo({ 'lib.txt': 'lib' }).path, 'lib');
  owner.git('submodule', 'deinit', '--all');
  rmSync(join(owner.path, '.git/modules'), { recursive: true });

  await expect(cut()).rejects.toMatchObject(refusal('setup', /submodule lib[^]*submodule update/));
  writeFileSync(userConfig, ALLOW_LOCAL);
  expect((await cut()).read('lib/lib.txt')).toBe('lib');
});

it('leaves out one that is marked `update = none`, as git does', async () => {
  const { owner, cut } = makeProject();
  owner.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},private`);
  const url = join(owner.path, 'missing.git');
  owner.commit({
    '.gitmodules': `[submodule "private"]\npath = private\nurl = ${url}\nupdate = none\n`,
  });
  expect(readdirSync(join((await cut()).path, 'private'))).toEqual([]);
});

it('fetches from no URL that only an agent has named, even once that has landed', async () => {
  const { cut, handIn, land, change, userConfig } = makeProject();
  writeFileSync(userConfig, ALLOW_LOCAL);
  const agent = await cut();
  addSubmodule(agent, makeRepo({ 'secret.txt': 'of another project' }).path, 'loot');
  await land(change('loot', { kind: 'work', head: (await handIn(agent)).head }));
  expect(readdirSync(join((await cut('next')).path, 'loot'))).toEqual([]);
});

it.each([
  ['https://example.com/acme/shop.git', '../lib.git', 'https://example.com/acme/lib.git'],
  ['git@example.com:acme/shop.git', '../../other/lib', 'git@example.com:other/lib'],
  ['/code/shop/', './lib', '/code/shop/lib'],
  ['/code/shop', 'https://example.com/lib', 'https://example.com/lib'],
])('reads a URL beside %s: %s', (base, url, expected) => {
  expect(absoluteUrl(base, url)).toBe(expected);
});
