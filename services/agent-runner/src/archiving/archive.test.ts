import { existsSync } from 'node:fs';
import { makeRepo, repoAt, scratchFolder } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { startRunner } from '../fixtures/runner.ts';

const FILES = { 'app.txt': 'one\n', '.gitignore': '.env\nout/\nnode_modules/\n' };

const stakes = ({ atStake }) => Object.fromEntries(atStake.map(({ kind, items }) => [kind, items]));

async function givenWorkspace() {
  const checkout = makeRepo(FILES);
  checkout.write({ '.env': 'COLOUR=red\n' });
  const runner = await startRunner({ checkout });
  return { runner, checkout, workspace: await runner.cut() };
}

/** Two commits on the workspace's branch, in the repo too. */
async function givenSavedWork() {
  const given = await givenWorkspace();
  const turn = await given.workspace.turn('echo a >a; git add a; git commit -qm First; echo b >b');
  await given.workspace.handIn(turn);
  return { ...given, head: turn.work.head };
}

describe('archiving lists and keeps', () => {
  it.each([
    ['an edited file', ({ write }) => write({ 'app.txt': 'two\n' }), { edited: ['app.txt'] }],
    ['an untracked file', ({ write }) => write({ 'é b': 'x' }), { untracked: ['é b'] }],
    [
      'ignored files that the checkout has otherwise, or lacks',
      ({ write }) => write({ '.env': 'COLOUR=blue\n', 'out/report': 'x' }),
      { ignored: ['.env', 'out/report'] },
    ],
    [
      'a folder whose index is damaged',
      ({ write }) => write({ 'app.txt': 'two\n', '.git/index': 'x' }),
      { edited: [expect.stringContaining('index')] },
    ],
    [
      'a stash',
      ({ write, git }) => [write({ 'app.txt': 'two\n' }), git('stash', 'push', '-m', 'Later')],
      { stash: ['On bloom/export: Later'] },
    ],
    [
      'a commit that only a detached HEAD reaches',
      ({ git, commit }) => [git('checkout', '-q', '--detach'), commit({ a: 'a' }, 'Adrift')],
      { commits: [expect.stringMatching(/^\w+ Adrift$/)] },
    ],
    [
      'a commit on another branch of the workspace',
      ({ git, commit }) => {
        git('checkout', '-qb', 'idea');
        commit({ a: 'a' }, 'Idea');
        git('checkout', '-q', '-');
      },
      { commits: [expect.stringMatching(/ Idea$/)] },
    ],
  ])('%s, until it is given up', async (_, make, expected) => {
    const { workspace } = await givenWorkspace();
    make(workspace);
    const kept = await workspace.archive();
    expect([kept.removed, stakes(kept)]).toEqual([false, expected]);
    expect(existsSync(workspace.path)).toBe(true);

    const others = kept.atStake.map((stake) => ({ ...stake, items: ['something else'] }));
    expect((await workspace.archive({ confirmed: others })).removed).toBe(false);
    expect(await workspace.archive({ confirmed: kept.atStake })).toEqual({
      ...kept,
      removed: true,
    });
    expect(existsSync(workspace.path)).toBe(false);
  });

  it('commits that only a branch which would go reaches, a person’s among them', async () => {
    const { workspace, checkout } = await givenSavedWork();
    checkout.git('checkout', '-q', 'bloom/export');
    checkout.commit({ c: 'c' }, 'By hand');
    checkout.git('checkout', '-q', 'main');
    const subjects = stakes(await workspace.archive({ deleteBranch: true })).commits;
    expect(subjects.map((line) => line.replace(/^\w+ /, ''))).toEqual([
      'Work on export',
      'First',
      'By hand',
    ]);
    expect(await workspace.archive()).toMatchObject({ removed: true, atStake: [] });
  });

  it('the history of a nested repo, which a turn has set aside', async () => {
    const { workspace } = await givenWorkspace();
    const nest = 'git init -q lib; cd lib; echo a >a; git add a; git commit -qm Own';
    await workspace.handIn(await workspace.turn(nest));
    expect(stakes(await workspace.archive())).toEqual({
      edited: [expect.stringContaining('nested repo')],
    });
  });

  it('a commit made after the rest was merged', async () => {
    const { workspace, head } = await givenSavedWork();
    workspace.commit({ c: 'c' }, 'Afterthought');
    const kept = await workspace.archive({ merged: [head], deleteBranch: true });
    expect(stakes(kept)).toEqual({ commits: [expect.stringMatching(/ Afterthought$/)] });
  });
});

describe('archiving goes ahead', () => {
  it('past the copied .env, installed packages and the repo’s own tags', async () => {
    const checkout = makeRepo(FILES);
    checkout.write({ '.env': 'COLOUR=red\n' });
    checkout.git('tag', '-am', 'One', 'v1');
    const workspace = await (await startRunner({ checkout })).cut();
    workspace.write({ 'node_modules/left-pad/index.js': 'x' });
    const archived = await workspace.archive({ deleteBranch: true });
    expect(archived).toEqual({ removed: true, atStake: [], branchHead: null });
  });

  const squash = ({ git }) => [
    git('merge', '--squash', 'bloom/export'),
    git('commit', '-m', 'All'),
  ];
  it.each([
    ['merged', ({ git }) => git('merge', '--no-ff', '-m', 'Merge', 'bloom/export')],
    ['squashed', squash],
    ['squashed, and edited since', (repo) => [squash(repo), repo.commit({ a: 'other\n' })]],
    ['rebased', (repo) => [repo.commit({ z: 'z' }), repo.git('cherry-pick', '..bloom/export')]],
  ])('with the branch, once its change is %s', async (_, land) => {
    const { workspace, checkout, head } = await givenSavedWork();
    land(checkout);
    const archived = await workspace.archive({ deleteBranch: true });
    expect(archived).toEqual({ removed: true, atStake: [], branchHead: head });
  });
});

it('restores from the branch, local or remote, and says when there is none', async () => {
  const { runner, workspace, checkout } = await givenSavedWork();
  const restore = () => runner.cut('export', { restoring: true });
  await workspace.archive();
  const restored = await restore();
  expect(restored.read('b')).toBe('b\n');
  await restored.archive();

  const remote = repoAt(scratchFolder());
  remote.git('init', '-q', '--bare');
  checkout.git('push', '-q', remote.path, 'bloom/export');
  checkout.git('branch', '-D', 'bloom/export');
  await expect(restore()).rejects.toThrow('Restoring needs the branch bloom/export');
  checkout.git('remote', 'add', 'origin', remote.path);
  expect((await restore()).read('b')).toBe('b\n');
});
