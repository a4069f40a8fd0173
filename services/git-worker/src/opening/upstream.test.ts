import { makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { makeWorker } from '../fixtures/worker.ts';

async function givenClone() {
  const { run, open } = makeWorker();
  const origin = makeRepo({ 'app.js': 'one' });
  const clone = repoAt(scratchFolder());
  clone.git('clone', '--quiet', origin.path, '.');
  const repo = await open({ path: clone.path });
  const compare = async (update, branch = 'main') =>
    (await run('CompareUpstream', { repo, branch, base: 'main', update })).behind;
  return { origin, clone, compare };
}

it('goes by what was fetched, and fast-forwards only when told to', async () => {
  const { origin, clone, compare } = await givenClone();
  const commit = origin.commit({ 'app.js': 'two' });
  expect(await compare(true)).toBeNull();

  clone.git('fetch', '--quiet');
  const behind = { branch: 'main', upstream: 'origin/main', commit, commits: 1, ahead: 0 };
  expect([await compare(false), await compare(false, 'not-yet')]).toEqual([behind, behind]);
  expect(clone.read('app.js')).toBe('one');
  expect([await compare(true), clone.read('app.js')]).toEqual([null, 'two']);
});

it("leaves the owner's edits and commits as they are", async () => {
  const { origin, clone, compare } = await givenClone();
  origin.commit({ 'app.js': 'two' });
  clone.git('fetch', '--quiet');
  clone.write({ 'app.js': 'mine' });
  expect((await compare(true)).obstacle).toContain('app.js');

  const own = clone.commit({ 'app.js': 'mine' });
  expect(await compare(true)).toMatchObject({ commits: 1, ahead: 1 });
  expect(clone.git('rev-parse', 'main')).toBe(own);
});
