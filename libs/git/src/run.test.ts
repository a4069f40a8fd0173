import { makeRepo, scratchFolder } from '@bloom/testing';
import { afterEach, expect, it, vi } from 'vitest';
import { git, gitProblem, tryGit } from './index.ts';

afterEach(() => vi.unstubAllEnvs());

it('works on the repo that it is given, even when started from a hook of another', async () => {
  const [here, other] = [makeRepo({ 'here.txt': '' }), makeRepo({ 'other.txt': '' })];
  vi.stubEnv('GIT_DIR', `${other.path}/.git`);
  vi.stubEnv('GIT_INDEX_FILE', `${other.path}/.git/index`);
  expect(await git(here.path, ['ls-files'])).toBe('here.txt');
});

it("adds its settings to those in the user's environment", async () => {
  vi.stubEnv('GIT_CONFIG_COUNT', '1');
  vi.stubEnv('GIT_CONFIG_KEY_0', 'shop.theirs');
  vi.stubEnv('GIT_CONFIG_VALUE_0', '1');
  const config = { 'shop.a=b.ours': '2' };
  const listed = await git(scratchFolder(), ['config', '--get-regexp', '^shop'], { config });
  expect(listed).toBe('shop.theirs 1\nshop.a=b.ours 2');
});

it('gives a refusal as an exit code or an error, without the credentials of a URL', async () => {
  const { path } = makeRepo({ 'a.txt': '' });
  const args = ['switch', 'https://owner:sesame@example.com/shop'];
  expect((await tryGit(path, args)).exitCode).toBe(128);
  await expect(git(path, args)).rejects.toThrow(
    /^git switch failed: .*https:\/\/example.com\/shop/,
  );
});

it('names a git that is too old, or missing', async () => {
  expect(await gitProblem()).toBeNull();
  const folder = makeRepo();
  folder.write({ git: '#!/bin/sh\necho git version 2.37.1\n' });
  vi.stubEnv('PATH', folder.path);
  expect(await gitProblem()).toMatch(/needs git 2.38 or later, and this is git version 2.37.1/);
  vi.stubEnv('PATH', scratchFolder());
  expect(await gitProblem()).toMatch(/not on PATH/);
});
