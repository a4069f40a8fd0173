import { makeRepo } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { appears, startRunner } from '../fixtures/runner.ts';

describe('what setup made', () => {
  const files = { 'app.txt': 'one\n', '.npmrc': 'fund=false\n', 'old.txt': '' };
  const setup =
    'echo token >> .npmrc; rm old.txt; mkdir gen; echo 1 > "gen/a b.js"; ln -s /nowhere link; echo 1 > uv.lock';

  it.each([
    ['leaves its edits', 'echo x > a.txt'],
    ['commits everything', 'echo x > a.txt; git add -A; git commit -qm work'],
  ])('is in no commit, a new lockfile aside, if the agent %s', async (_, script) => {
    const workspace = await (await startRunner({ files })).cut();
    await workspace.setup(setup);
    expect((await workspace.turn('true')).work.changed).toBe(false);

    const result = await workspace.turn(script);
    expect(await workspace.handIn(result)).toEqual(['a.txt', 'uv.lock']);
    const touched = workspace.git('log', '--format=', '--name-only', `${workspace.base}..`);
    expect(touched.split('\n').sort()).toEqual(['a.txt', 'uv.lock']);
    expect(workspace.read('.npmrc')).toBe('fund=false\ntoken\n');
  });

  it('becomes work once the agent edits it', async () => {
    const workspace = await (await startRunner({ files })).cut();
    await workspace.setup(setup);
    const result = await workspace.turn('echo 2 > "gen/a b.js"');
    expect(await workspace.handIn(result)).toEqual(['gen/a b.js', 'uv.lock']);
  });

  it('gives way to a merge', async () => {
    const runner = await startRunner({ files });
    const workspace = await runner.cut();
    await workspace.setup(setup);
    runner.checkout.commit({ '.npmrc': 'audit=false\n', 'gen/a b.js': '1\n' });
    const mergeIn = [{ name: 'main', revision: 'main' }];
    const result = await workspace.turn('cat .npmrc; echo x > a.txt', { mergeIn });
    expect(result.summary).toBe('audit=false');
    expect(await workspace.handIn(result)).toEqual(['a.txt', 'uv.lock']);
  });

  it('does not take in what a person writes while it runs', async () => {
    const runner = await startRunner({ files });
    const workspace = await runner.cut();
    // Only the workspace has this file, and so only there does `setup` wait.
    workspace.write({ hold: '' });
    const command = 'echo token >> .npmrc; touch made; while [ -e hold ]; do sleep 0.1; done';
    const input = { ...workspace.site, task: 'export', timeoutMinutes: 5, withPerson: true };
    const running = runner.job('RunSetup', { ...input, command });
    await appears(workspace, 'made');
    workspace.write({ 'app.txt': 'by hand', 'notes.md': 'mine' });
    workspace.write({ hold: null });
    await running;
    expect(await workspace.handIn(await workspace.turn(null))).toEqual(['app.txt', 'notes.md']);
  });

  it('does not take in what was uncommitted before it ran', async () => {
    const workspace = await (await startRunner({ files })).cut();
    await workspace.turn('true');
    workspace.write({ 'mine.txt': 'by hand' });
    await workspace.setup('echo 1 > made.txt');
    expect(await workspace.handIn(await workspace.turn('true'))).toEqual(['mine.txt']);
  });
});

describe('what a turn reports beside its commits', () => {
  it("names ignored source, and not builds, caches or setup's files", async () => {
    const files = { '.gitignore': 'lib/\nbuild/\ndist/\n*.log\n', 'web/package.json': '{}' };
    const workspace = await (await startRunner({ files })).cut();
    const make = (...paths) => paths.map((path) => `install -D /dev/null ${path}`).join('; ');
    await workspace.setup(make('lib/generated.js'));
    const source = ['web/src/build/plan.ts', 'web/src/lib/util.js'];
    const others = [
      'web/dist/main.js',
      'build/a.py',
      'a.log',
      'web/node_modules/x/i.js',
      'seen.js',
    ];
    const { work } = await workspace.turn(make(...source, ...others));
    expect(work.ignored).toEqual(source);
  });

  it("names edits in a submodule, and not setup's", async () => {
    const checkout = makeRepo({ 'app.txt': 'one\n' });
    const library = makeRepo({ 'lib.txt': 'shared\n', 'version.txt': '' });
    checkout.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.path, 'lib');
    checkout.git('commit', '-qm', 'Add the library');
    const NPM_TOKEN = 'made-up-0123456789-for-a-test';
    const workspace = await (await startRunner({ checkout, env: { NPM_TOKEN } })).cut();
    await workspace.setup('echo 1 > lib/version.txt');
    const { work } = await workspace.turn('echo more | tee lib/lib.txt lib/new.c lib/new.o');
    expect(work.inSubmodules).toEqual(['lib/lib.txt', 'lib/new.c']);

    const commit = (text) => workspace.turn(`cd lib; echo ${text} > lib.txt; git commit -qam Mend`);
    expect((await commit('plain')).work.leakingSubmodules).toBeUndefined();
    expect((await commit(NPM_TOKEN)).work.leakingSubmodules).toEqual(['lib']);
  });

  it('commits no link that stands for a folder of dependencies', async () => {
    const runner = await startRunner({ files: { '.gitignore': 'node_modules/\n' } });
    const workspace = await runner.cut();
    const result = await workspace.turn('ln -s /tmp node_modules; echo x > a.txt');
    expect(await workspace.handIn(result)).toEqual(['a.txt']);
  });
});

describe('history that must not leave the workspace', () => {
  it('goes once the agent has deleted what the gate refused', async () => {
    const runner = await startRunner();
    const workspace = await runner.cut();
    await workspace.turn('echo x > a.txt; echo x > core');
    const main = runner.checkout.commit({ 'later.txt': '1' });
    const mergeIn = [{ name: 'main', revision: 'main' }];
    const result = await workspace.turn('rm core', { mergeIn, refused: true });
    expect(workspace.git('rev-parse', `${result.work.head}^@`)).toBe(main);
    expect(await workspace.handIn(result)).toEqual(['a.txt']);
  });

  it('goes when the owner has dropped it, and its files go before the agent starts', async () => {
    const runner = await startRunner();
    const { checkout } = runner;
    const dropped = checkout.commit({ 'password.txt': 'oops' });
    const workspace = await runner.cut();
    await workspace.handIn(await workspace.turn('echo x > a.txt'));
    checkout.git('reset', '-q', '--hard', 'HEAD~');

    const mergeIn = [{ name: 'a dependency', revision: dropped, on: ['main'] }];
    const result = await workspace.turn('echo *', { mergeIn });
    expect(result).toMatchObject({ summary: 'a.txt app.txt', work: { changed: true } });
    expect(workspace.git('rev-parse', `${result.work.head}^@`)).toBe(
      checkout.git('rev-parse', 'main'),
    );
    expect(await workspace.handIn(result)).toEqual(['a.txt']);
  });

  it("is not brought in with a dependency's commit that the owner has rebased", async () => {
    const runner = await startRunner();
    const { checkout } = runner;
    const landed = checkout.commit({ 'api.txt': '1', 'unwanted.txt': '1' });
    checkout.git('reset', '-q', '--hard', 'HEAD~');
    checkout.commit({ 'api.txt': '1' });
    const workspace = await runner.cut();
    const mergeIn = [{ name: 'api', revision: landed, on: ['main'] }];
    expect((await workspace.turn('echo *', { mergeIn })).summary).toBe('api.txt app.txt');
  });
});

it('has a fresh verify say which ignored files it makes, even on a tree that has passed', async () => {
  const { job, repo, checkout, verify } = await startRunner();
  const subject = { kind: 'commit', commit: checkout.git('rev-parse', 'main'), base: null };
  const checks = { verify: 'touch built.js', retries: 0, timeoutMinutes: 5 };
  await verify(subject, checks);
  const lookFor = ['built.js', 'written.js'];
  expect((await job('Verify', { repo, subject, checks, lookFor })).made).toEqual(['built.js']);
});
