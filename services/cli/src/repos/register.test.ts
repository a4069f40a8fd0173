import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo } from '@bloom/testing';
import { expect, it } from 'vitest';
import { givenRoot } from './fixtures/root.ts';

it('clones bare, with a worktree of the default branch, once', async () => {
  const { root, upstream, clone, at, refusal } = givenRoot();

  const view = await clone();

  expect(view).toEqual({
    name: 'shop',
    url: upstream.path,
    path: at('shop.git').path,
    managed: true,
    defaultBranch: 'stable',
    worktrees: [{ branch: 'stable', path: at('stable').path }],
  });
  expect(at('stable').git('status', '-sb')).toBe('## stable...origin/stable');
  expect(await clone()).toEqual(view);
  expect(await refusal('clone', makeRepo().path, '--name', 'Shop')).toContain('is taken');
  expect(await refusal('clone', '/no/such/repo')).toContain('does not exist');
  expect(await refusal('clone', upstream.path, '--name', '../up')).toContain('cannot name a repo');
  expect(readdirSync(join(root.path, 'repos'))).toEqual(['shop']);
  expect(root.read('bloom.config.yaml')).toBe(
    `# Ours.\nrepos:\n  - name: shop\n    url: ${upstream.path}\n`,
  );
});

it('clones an empty repo, which later catches up', async () => {
  const { upstream, clone, at, repo } = givenRoot({});
  expect(await clone()).toMatchObject({ defaultBranch: 'stable' });
  expect(at('stable').git('for-each-ref')).toBe('');

  upstream.commit({ 'first.txt': 'first' });
  await repo('sync');
  expect(at('stable').read('first.txt')).toBe('first');
});

it.each([
  ['ssh', 'acme/shop', 'git@github.com:acme/shop.git', 'git@github.com:acme/shop.git'],
  ['https', 'acme/shop', 'https://github.com/acme/shop.git', 'https://github.com/acme/shop.git'],
  [
    'ssh',
    'https://secret@host.test/shop',
    'https://secret@host.test/shop',
    'https://host.test/shop',
  ],
])('over %s, clones %s', async (protocol, typed, reached, listed) => {
  const { root, upstream, env, home, repo } = givenRoot();
  writeFileSync(join(home, 'config.yaml'), `git_protocol: ${protocol}`);
  const redirect = `[url "${upstream.path}"]\ninsteadOf = ${reached}\n`;
  const localOnly = '[protocol]\nallow = never\n[protocol "file"]\nallow = always\n';
  writeFileSync(join(env.HOME, '.gitconfig'), redirect + localOnly);

  expect(await repo('clone', typed)).toMatchObject({ name: 'shop', defaultBranch: 'stable' });
  expect(root.read('bloom.config.yaml')).toContain(`url: ${listed}\n`);
});

it('adds a checkout where it stands, and removing it only unlists it', async () => {
  const { root, upstream, repo, refusal } = givenRoot();
  upstream.write({ 'unsaved.txt': 'mine' });
  root.write({ 'plain/file': '' });

  await repo('add', upstream.path, '--name', 'shop');
  await repo('add', upstream.path);
  expect(await repo('list')).toMatchObject([{ name: 'shop', path: upstream.path, managed: false }]);
  expect(await refusal('add', 'plain')).toContain('is a folder inside the repo');
  expect(await refusal('worktree', 'remove', 'shop', 'stable', '--force')).toContain('repo itself');

  expect(await repo('remove', 'shop', '--force')).toMatchObject({ deleted: null });
  expect(await repo('list')).toEqual([]);
  expect(upstream.git('status', '--porcelain')).toBe('?? unsaved.txt');
});

it('creates a repo, but not over files that are there', async () => {
  const { root, at, repo, refusal } = givenRoot();
  root.write({ 'repos/taken/notes.txt': 'mine' });

  await repo('create', 'shop', '--branch', 'trunk');

  expect(at('trunk').git('log', '--format=%s', 'trunk')).toBe('Start the repo');
  expect(await refusal('create', 'taken')).toContain('already holds files');
});

it("syncs a teammate's config, past a repo that fails", async () => {
  const { root, upstream, at, run } = givenRoot();
  const repos = [
    { name: 'gone', url: '/no/such/repo' },
    { name: 'shop', url: upstream.path },
  ];
  root.write({ 'bloom.config.yaml': JSON.stringify({ repos }) });

  const { exitCode, stdout } = await run(['repo', 'sync', '--json']);

  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([{ outcome: 'failed' }, { outcome: 'cloned' }]);
  expect(at('stable').read('a.txt')).toBe('a');
});

it("syncs without overwriting a person's edits or commits", async () => {
  const { upstream, clone, at, repo } = givenRoot();
  await clone();
  const detail = async () => (await repo('sync'))[0].detail;
  upstream.commit({ 'a.txt': 'theirs' });

  at('stable').write({ 'a.txt': 'mine' });
  expect(await detail()).toContain('stays behind');
  const mine = at('stable').commit({ 'a.txt': at('stable').read('a.txt') });
  expect(await detail()).toContain('diverged');

  expect(at('stable').git('rev-parse', 'HEAD')).toBe(mine);
  expect(at('stable').read('a.txt')).toBe('mine');
});

it('gives each branch a folder of its own, tracking those of the remote', async () => {
  const { upstream, clone, at, repo, refusal } = givenRoot();
  upstream.git('branch', 'a/b');
  await clone();
  const add = async (branch) => (await repo('worktree', 'add', 'shop', branch)).path;

  const paths = [await add('a/b'), await add('a-b'), await add('shop.git')];

  expect(paths[0]).toBe(at('a-b').path);
  expect(new Set([...paths, at('shop.git').path]).size).toBe(4);
  expect(at('a-b').git('status', '-sb')).toBe('## a/b...origin/a/b');
  expect(await repo('worktree', 'remove', 'shop', 'a-b')).toMatchObject({ path: paths[1] });
  expect(await refusal('worktree', 'add', 'shop', 'a..b')).toContain('git refuses');

  rmSync(paths[0], { recursive: true });
  expect(await add('a/b')).toBe(paths[0]);
  expect(await repo('worktree', 'list', 'shop')).toHaveLength(3);
});
