import { existsSync } from 'node:fs';
import { join } from 'node:path';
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
      'a file whose name has a line break',
      ({ write }) => write({ 'out/a\nb': 'x', 'c\nd': 'x' }),
      { untracked: ['c\nd'], ignored: ['out/a\nb'] },
    ],
    ...['--assume-unchanged', '--skip-worktree'].map((mark) => [
      `an edit that ${mark} hides`,
      ({ write, git }) => [
        git('update-index', mark, 'app.txt', '.gitignore'),
        write({ 'app.txt': 'two\n' }),
      ],
      { edited: ['app.txt'] },
    ]),
    [
      'a repo inside it',
      ({ write, git }) => [git('init', '-q', 'out/tool'), write({ 'out/tool/a.c': 'x' })],
      { ignored: [expect.stringMatching(/^out.tool..git. \(\d+ files?/), 'out/tool/a.c'] },
    ],
    [
      'an edit in a worktree inside it',
      ({ write, git }) => [git('worktree', 'add', '-q', 'side'), write({ 'side/app.txt': 'x' })],
      { edited: ['side/app.txt'] },
    ],
    [
      'a commit that was left behind on a detached HEAD',
      ({ git, commit }) => {
        git('checkout', '-q', '--detach');
        commit({ a: 'a' }, 'Left');
        git('checkout', '-q', 'bloom/export');
      },
      { commits: [expect.stringMatching(/ Left$/)] },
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

  it('every ignored file, by folder, and asks again about any that is new or changed', async () => {
    const { workspace } = await givenWorkspace();
    const built = Array.from({ length: 4000 }, (_, n) => [`out/js/${n}.js`, 'x']);
    workspace.write({ ...Object.fromEntries(built), 'out/zz/thesis.md': 'One' });
    let { atStake } = await workspace.archive();
    expect(atStake[0].items).toEqual(['out/js/ (4,000 files)', 'out/zz/thesis.md']);

    for (const change of [
      { 'out/zz/thesis.md': 'Two' },
      { 'out/js/3999.js': 'y' },
      { 'out/js/0.js': null, 'out/js/mine.js': 'x' },
    ]) {
      workspace.write(change);
      const again = await workspace.archive({ confirmed: atStake });
      expect([again.removed, again.atStake[0].items]).toEqual([false, atStake[0].items]);
      ({ atStake } = again);
    }
    workspace.write({ 'out/zz/thesis.md': null });
    expect((await workspace.archive({ confirmed: atStake })).removed).toBe(true);
  });

  it('a second stash of the same name', async () => {
    const { workspace } = await givenWorkspace();
    const stash = (text) => [workspace.write({ 'app.txt': text }), workspace.git('stash')];
    stash('two');
    const { atStake } = await workspace.archive();
    stash('three');
    expect((await workspace.archive({ confirmed: atStake })).removed).toBe(false);
  });

  it('all the work in a submodule', async () => {
    const checkout = makeRepo(FILES);
    const library = makeRepo({ ...FILES, 'hidden.txt': 'one' });
    checkout.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.path, 'lib');
    checkout.git('commit', '-qm', 'Add the library');
    const runner = await startRunner({ checkout });
    expect(await (await runner.cut('clean')).archive()).toMatchObject({ removed: true });

    const workspace = await runner.cut();
    const lib = repoAt(join(workspace.path, 'lib'));
    const pin = lib.git('rev-parse', 'HEAD');
    lib.commit({ a: 'a' }, 'Left behind');
    lib.git('checkout', '-q', pin);
    lib.write({ 'app.txt': 'stashed' });
    lib.git('stash', 'push', '-m', 'Later');
    lib.git('update-index', '--assume-unchanged', 'hidden.txt');
    lib.write({ 'app.txt': 'two', 'hidden.txt': 'two', 'new.txt': 'x', '.env': 'x' });
    expect(stakes(await workspace.archive())).toEqual({
      edited: ['lib/app.txt', 'lib/hidden.txt'],
      untracked: ['lib/new.txt'],
      ignored: ['lib/.env'],
      stash: [expect.stringMatching(/^lib: .*Later$/)],
      commits: [expect.stringMatching(/^lib: \w+ Left behind$/)],
    });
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

  it('past what setup made, until someone changes it', async () => {
    const { workspace } = await givenWorkspace();
    await workspace.setup('mkdir out; echo a >out/a; echo b >out/b; echo c >c; echo two >app.txt');
    workspace.write({ 'out/b': 'mine' });
    expect(stakes(await workspace.archive())).toEqual({ ignored: ['out/b'] });
    workspace.write({ 'out/b': 'b\n' });
    expect(await workspace.archive()).toMatchObject({ removed: true, atStake: [] });
  });

  it('past the files that a sparse checkout leaves out', async () => {
    const { workspace } = await givenWorkspace();
    workspace.git('sparse-checkout', 'set', '--no-cone', '/.gitignore');
    expect(await workspace.archive()).toMatchObject({ removed: true, atStake: [] });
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
