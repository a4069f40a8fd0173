import { join } from 'node:path';
import { makeRepo, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { makeWorker, refusal } from '../fixtures/worker.ts';
import { inspectRepo } from './inspect-repo.ts';

const CONFIG = 'merge: manual\nrepos: [{ name: own, path: ., verify: make }]\n';

function inspect(repo, host = {}) {
  const { home } = makeWorker();
  return inspectRepo({ home, ...host }, { repo: { name: 'shop', ...repo }, account: 'owner' });
}

it.each([
  ['path', true, (path) => path],
  ['url', false, (path) => `file://${path}`],
])('reads the config of a repo that is given by its %s', async (key, local, place) => {
  const { path } = makeRepo({ 'bloom.config.yaml': CONFIG });
  expect((await inspect({ [key]: place(path) })).config).toMatchObject({
    choices: { settings: { merge: 'manual' } },
    entry: { name: 'own', verify: 'make' },
    local,
  });
});

it('finds no config in a remote that has none, or no commit', async () => {
  for (const { path } of [makeRepo({ 'a.js': '' }), makeRepo()]) {
    expect((await inspect({ url: path })).config).toBeNull();
  }
});

it('refuses a mistake in the file, a remote that is not there, and a path among several hosts', async () => {
  const { path } = makeRepo({ 'bloom.config.yaml': 'merge: sometimes\n' });
  await expect(inspect({ path })).rejects.toMatchObject(refusal('setup', /bloom.config.yaml:1/));
  await expect(inspect({ url: path })).rejects.toMatchObject(refusal('setup', /auto \| manual/));
  const url = join(scratchFolder(), 'none');
  await expect(inspect({ url })).rejects.toMatchObject(refusal('setup', /Check the URL/));
  await expect(inspect({ path }, { isOneOfSeveral: true })).rejects.toMatchObject(
    refusal('setup', /needs a remote/),
  );
});
