import { PassThrough, Readable } from 'node:stream';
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

it('takes input that git leaves unread, as text or as a stream', async () => {
  const { path } = makeRepo({ 'a.txt': '' });
  const much = 'x'.repeat(5_000_000);
  for (const input of [much, Readable.from([much, much])]) {
    expect(await git(path, ['ls-files'], { input })).toBe('a.txt');
  }
});

it('ends git when told to, and gives the reason only once git is gone', async () => {
  const stopping = new AbortController();
  let pid;
  const onStart = (started) => {
    pid = started;
    stopping.abort(new Error('Enough'));
  };
  const options = { input: new PassThrough(), signal: stopping.signal, onStart };
  await expect(git(scratchFolder(), ['hash-object', '--stdin'], options)).rejects.toThrow('Enough');
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

it('refuses more output than it can hold', async () => {
  const config = { 'alias.flood': '!head -c 101000000 /dev/zero' };
  await expect(git(scratchFolder(), ['flood'], { config })).rejects.toThrow('more than 100 MB');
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
