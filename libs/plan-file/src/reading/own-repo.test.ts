import { join } from 'node:path';
import { describeProblem, loadConfig, readEnvironment } from '@bloom/settings';
import { makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { checkoutOf, ownRepo } from './own-repo.ts';
import { parsePlan } from './plan.ts';

const FILES = { 'plans/export/PRD.md': 'x', 'app/a.js': 'x' };
const listing = (path) => ({ 'bloom.config.yaml': `repos: [{ name: mine, path: ${path} }]` });

async function aroundOf(...parts) {
  const folder = join(...parts);
  const config = loadConfig({ cwd: folder, env: readEnvironment({ BLOOM_HOME: scratchFolder() }) });
  const checkout = await checkoutOf(folder);
  return { folder, config, ownRepo: checkout ? await ownRepo(checkout, config) : undefined };
}
const repoOf = async (...parts) => (await aroundOf(...parts)).ownRepo;

function worktreeOf(repo) {
  const path = join(scratchFolder(), 'feature');
  repo.git('worktree', 'add', '-q', path);
  return path;
}

it.each(['.', 'plans/export'])('gives a plan at %s the repo that it lies in', async (at) => {
  const plain = makeRepo(FILES);
  expect(await repoOf(plain.path, at)).toMatchObject({ path: plain.path });
  expect(await repoOf(worktreeOf(plain), at)).toMatchObject({ path: plain.path });

  for (const path of ['.', 'app']) {
    const listed = makeRepo({ ...FILES, ...listing(path) });
    expect(await repoOf(listed.path, at)).toMatchObject({ name: 'mine' });
    expect(await repoOf(worktreeOf(listed), at)).toMatchObject({ name: 'mine' });
  }
});

it('gives none outside a repo, in a root that does not list itself, or in a home that is a repo', async () => {
  expect(await repoOf(scratchFolder())).toBeUndefined();
  const root = makeRepo({ ...FILES, ...listing(makeRepo(FILES).path) });
  expect(await repoOf(root.path)).toBeUndefined();
  expect(await repoOf(root.path, 'plans/export')).toBeUndefined();
  const nested = makeRepo({ ...FILES, 'plans/bloom.config.yaml': 'repos: []' });
  expect(await repoOf(nested.path, 'plans/export')).toBeUndefined();

  const home = makeRepo(FILES);
  vi.stubEnv('HOME', home.path);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await repoOf(home.path, 'plans/export')).toBeUndefined();
});

it("gives a plan in one of a root's repos that repo, listed or not", async () => {
  const root = makeRepo({ 'bloom.config.yaml': 'repos: [{ name: api }]' });
  root.git('clone', '-q', '--bare', makeRepo(FILES).path, 'repos/api/api.git');
  repoAt(join(root.path, 'repos/api/api.git')).git('worktree', 'add', '-q', '../main', 'main');
  expect(await repoOf(root.path, 'repos/api/main/app')).toMatchObject({ name: 'api' });
  root.git('clone', '-q', makeRepo(FILES).path, 'other');
  expect(await repoOf(root.path, 'other')).toEqual({
    name: 'other',
    path: join(root.path, 'other'),
  });
});

it('puts the tasks that name no repo in it, with their branches, and leaves the others', async () => {
  const [own, other] = [makeRepo({ ...FILES, ...listing('.') }), makeRepo(FILES)];
  const text = `tasks:
  - { id: a, title: A, branch: feature, subtasks: [{ id: a1, title: A1 }] }
  - { id: b, title: B, repo: . }
  - { id: c, title: C, repo: ${other.path}, subtasks: [{ id: c1, title: C1 }] }`;
  const { plan, problems } = parsePlan(text, 'tasks.yaml', await aroundOf(own.path));
  expect(problems.map(describeProblem)).toEqual([]);
  const [mine, theirs] = plan.repos.map(({ source }) => source.name);
  expect(plan.repos.map(({ source }) => source.path)).toEqual([own.path, other.path]);
  expect(plan.tasks.map(({ spec }) => [spec.repo, spec.branch])).toEqual([
    [mine, 'feature'],
    [mine, 'feature'],
    [mine, undefined],
    [theirs, undefined],
    [theirs, undefined],
  ]);
});
