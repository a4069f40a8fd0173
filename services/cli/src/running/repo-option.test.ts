import { symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readEnvironment } from '@bloom/settings';
import { makeRepo, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { chooseRepo } from './repo-option.ts';

const choose = (options, cwd = scratchFolder()) =>
  chooseRepo(options, { name: 'idea', cwd, env: readEnvironment({ BLOOM_HOME: scratchFolder() }) });

const OWN = 'max_agents: 2\nrepos:\n  - { name: own, path: ., verify: make check }\n';

it("leaves the repo's own config to Bloom, and takes a subfolder from the path", async () => {
  const { path } = await makeRepo({ 'bloom.config.yaml': OWN, 'web/index.html': '' });
  const { setUp, repo } = await choose({ repo: join(path, 'web'), into: 'next' });
  expect(repo).toEqual({ name: basename(path), path, subfolder: 'web', into: 'next' });
  expect(setUp.shell.root).toBeUndefined();
});

it("sends the root's entry, by its name or by any path to the repo", async () => {
  const { path } = await makeRepo({ 'bloom.config.yaml': OWN });
  const root = scratchFolder();
  symlinkSync(path, join(root, 'link'));
  writeFileSync(
    join(root, 'bloom.config.yaml'),
    'max_agents: 7\nrepos:\n  - { name: shop, path: link, verify: npm test }\n',
  );
  for (const given of ['shop', './link', path]) {
    const { setUp, repo } = await choose({ repo: given }, root);
    expect([repo.name, repo.verify]).toEqual(['shop', 'npm test']);
    const choices = { settings: { maxAgents: 7 } };
    expect(setUp.shell.root).toEqual({ path: root, choices, listsRepo: true });
  }
});

it('passes a URL on, and asks for a new repo when given none', async () => {
  const url = 'git@example.test:acme/shop.git';
  expect((await choose({ repo: url })).repo).toEqual({ name: 'shop', url });
  expect((await choose({})).repo).toEqual({ name: 'idea' });
});

it.each([
  [{ repo: 'nowhere' }, /There is nothing at .* in the config\.$/],
  [{ repo: process.execPath }, /is a file/],
  [{ repo: '~' }, /is not a git repo\. Give/],
  [{ repo: '.' }, /is not a git repo/],
  [{ repo: 'https://me:secret@example.test/a.git' }, /Use https:\/\/example.test\/a.git,/],
  [{ repo: '' }, /--repo is empty/],
  [{ path: 'a/../../b' }, /outside it/],
  [{ into: 'two words' }, /git refuses/],
])('refuses %o as wrong usage', async (options, message) => {
  await expect(choose(options)).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(message),
  });
});
