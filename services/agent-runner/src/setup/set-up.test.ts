import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathsIn } from '@bloom/sandbox';
import { describeWith, repoAt, scratchFolder } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { appears, startRunner } from '../fixtures/runner.ts';

const main = { kind: 'base', branch: 'main', base: 'main' };
const change = (commit, base = null) => ({ kind: 'commit', commit, base, target: 'main' });
const COUNTED = 'echo ran >> $OUTSIDE/runs';
const INSTALL = `${COUNTED}; mkdir -p deps; cp deps.lock deps/`;

/** A repo whose `setup_inputs` is its lockfile, and whose `setup` can leave word in `outside`. */
async function lockedRepo({ files = {}, env = {}, sandbox = 'off' } = {}) {
  const outside = repoAt(scratchFolder());
  outside.write({ runs: '' });
  const runner = await startRunner({
    sandbox,
    files: { 'deps.lock': '1\n', 'app.txt': 'one\n', '.gitignore': 'deps\n.env\n', ...files },
    grants: { env: ['OUTSIDE'], read: [], write: [outside.path] },
    env: { OUTSIDE: outside.path, ...env },
  });
  runner.repo.setupInputs = ['deps.lock'];
  let count = 0;
  async function ready(setup = INSTALL) {
    const workspace = await runner.cut(`task-${count++}`);
    return { ...workspace, result: await workspace.setup(setup) };
  }
  const runs = () => outside.read('runs').length / 'ran\n'.length;
  const caches = () =>
    pathsIn(join(runner.home, 'runner/caches')).flatMap((repo) => pathsIn(repo, /^[\w-]+$/));
  const results = () =>
    caches()
      .filter((it) => it.endsWith('-setups'))
      .flatMap((it) => pathsIn(it));
  return { ...runner, outside, ready, runs, caches, results };
}

function onBranch({ checkout }, files) {
  checkout.git('checkout', '--quiet', '-B', 'work', 'main');
  const commit = checkout.commit(files);
  checkout.git('checkout', '--quiet', 'main');
  return commit;
}

describeWith('sandbox', 'a kept setup, in the sandbox', () => {
  it('runs once for workspaces and once for checks, and no agent can change a later copy', async () => {
    const runner = await lockedRepo({ sandbox: 'required' });
    const [first] = await Promise.all([1, 2, 3].map(() => runner.ready()));
    const [kept] = runner.results();
    const turn = await first.turn(`echo poison >> deps/deps.lock; ! test -e ${kept}; touch work`);
    expect(await first.handIn(turn)).toEqual(['work']);
    await runner.stop();
    await runner.start();
    expect((await runner.ready()).read('deps/deps.lock')).toBe('1\n');
    expect(runner.runs()).toBe(1);

    const checks = {
      setup: INSTALL,
      verify: 'cmp deps.lock deps/deps.lock && echo 2 > deps/deps.lock',
    };
    for (const subject of [change(turn.work.head), main])
      expect((await runner.verify(subject, checks)).outcome).toBe('passed');
    expect(runner.runs()).toBe(2);
  });
});

describe('a kept setup', () => {
  it('gives each copy its own paths, HOME, git settings and edits of tracked files', async () => {
    const runner = await lockedRepo();
    const setup = `${INSTALL}; echo "$PWD $HOME" > deps/where; ln -s "$PWD/app.txt" deps/link
      mkdir -p ~/.tool .git/hooks; echo $PWD > ~/.tool/state; echo hook > .git/hooks/pre-push
      git config core.hooksPath "$PWD/hooks"; echo two >> app.txt`;
    await runner.ready(setup);
    const copy = await runner.ready(setup);
    const home = join(runner.home, 'runner/places/task-1/home');
    expect(runner.runs()).toBe(1);
    expect(copy.read('deps/where')).toBe(`${copy.path} ${home}\n`);
    expect(readlinkSync(join(copy.path, 'deps/link'))).toBe(join(copy.path, 'app.txt'));
    expect(repoAt(home).read('.tool/state')).toBe(`${copy.path}\n`);
    expect(copy.git('config', 'core.hooksPath')).toBe(join(copy.path, 'hooks'));
    expect([copy.read('.git/hooks/pre-push'), copy.read('app.txt')]).toEqual([
      'hook\n',
      'one\ntwo\n',
    ]);
    expect(lstatSync(join(copy.path, 'deps/deps.lock')).nlink).toBe(1);
    expect(await copy.handIn(await copy.turn('touch work'))).toEqual(['work']);

    runner.checkout.commit({ 'app.txt': 'zero\n' });
    expect((await runner.ready(setup)).read('app.txt')).toBe('zero\ntwo\n');
  });

  it('runs in full for a change that edits an input, and keeps that only once it has landed', async () => {
    const runner = await lockedRepo();
    const checks = { setup: INSTALL, verify: 'cmp deps.lock deps/deps.lock' };
    const passes = async (subject) =>
      expect((await runner.verify(subject, checks)).outcome).toBe('passed');
    await passes(change(onBranch(runner, { 'deps.lock': '2\n' })));
    await passes(change(onBranch(runner, { 'deps.lock': '2\n', 'app.txt': '' })));
    expect([runner.runs(), runner.results()]).toEqual([2, []]);

    runner.checkout.git('merge', '--quiet', 'work');
    await passes(change(onBranch(runner, { 'app.txt': 'three\n' })));
    await passes(main);
    expect(runner.runs()).toBe(3);
  });

  it('is made from the target, whatever a change does to a file that is no input', async () => {
    const runner = await lockedRepo({ files: { 'install.sh': INSTALL } });
    const setup = 'sh install.sh';
    const poisoned = onBranch(runner, { 'install.sh': `${INSTALL}; touch deps/poison` });
    await runner.verify(change(poisoned), { setup, verify: 'true' });
    const runs = runner.runs();
    const verify = 'test -e deps/deps.lock && ! test -e deps/poison';
    expect((await runner.verify(main, { setup, verify })).outcome).toBe('passed');
    expect(runner.runs()).toBe(runs);
  });

  it('is made again when anything else that setup gets has changed', async () => {
    const tools = repoAt(scratchFolder());
    tools.write({ tool: '#!/bin/sh\n' });
    const runner = await lockedRepo({
      env: { PATH: `${tools.path}:${process.env.PATH}`, npm_config_userconfig: '' },
    });
    const setup = `tool; ${INSTALL}; mkdir -p $XDG_CACHE_HOME/browser`;
    const changes = {
      'nothing is kept yet': () => undefined,
      'a version file': () => runner.checkout.commit({ '.tool-versions': '# none\n' }),
      'an env file': () => runner.checkout.write({ '.env': 'A=1\n' }),
      "the owner's registry": () =>
        runner.owner.write({ '.npmrc': '@shop:registry=https://registry.example/\n' }),
      'a program': () => tools.write({ tool: '#!/bin/sh\n# newer\n' }),
      'a grant': () => (runner.repo.grants.network = ['registry.example']),
      'what it downloaded': () =>
        rmSync(join(runner.caches()[0], 'xdg/browser'), { recursive: true }),
      'the account': () => runner.belongsTo('guest'),
    };
    for (const [at, [name, make]] of Object.entries(changes).entries()) {
      await make();
      await runner.ready(setup);
      expect(runner.runs(), name).toBe(at + 1);
    }
    await runner.ready(setup);
    expect(runner.runs()).toBe(Object.keys(changes).length);
  });

  it('is not kept where a copy would differ, and says why', async () => {
    const runner = await lockedRepo();
    const reasons = {
      'printf "\\0%s" "$PWD" > deps/a.so': "deps/a.so holds the checkout's path",
      'echo $PORT > deps/port': "deps/port holds one of the checkout's ports",
      'rm app.txt': 'it deletes app.txt',
      'git tag built': 'it changes .git/',
    };
    for (const [step, reason] of Object.entries(reasons)) {
      expect((await runner.ready(`${INSTALL}; ${step}`)).result.passed).toBe(true);
      expect(await runner.transcript()).toContain(`Its result is not kept: ${reason}`);
    }
    await runner.ready(`${INSTALL}; rm app.txt`);
    expect(runner.runs()).toBe(2 * Object.keys(reasons).length + 1);
    expect(await runner.transcript()).not.toContain('Copied');
  });

  it('keeps nothing of a run that fails or is stopped, and runs in full where it has run before', async () => {
    const runner = await lockedRepo();
    expect((await runner.ready(`${INSTALL}; exit 3`)).result).toMatchObject({
      passed: false,
      output: 'The command exited with status 3.',
    });
    const setup = `${INSTALL}; test -e $OUTSIDE/waiting || { touch $OUTSIDE/waiting deps/half; sleep 600; }`;
    const stopped = (await runner.cut('stopped')).setup(setup);
    await appears(runner.outside, 'waiting');
    expect(runner.results()).toEqual([]);
    await stopped.cancel();

    const workspace = await runner.ready(setup);
    expect(readdirSync(join(workspace.path, 'deps'))).toEqual(['deps.lock']);
    const runs = runner.runs();
    await workspace.setup(setup);
    expect(runner.runs()).toBe(runs + 1);
  });

  it("does not blame a change for a registry that is down, though the base's result is kept", async () => {
    const runner = await lockedRepo();
    const checks = { setup: `${INSTALL}; ! test -e $OUTSIDE/down`, verify: 'true' };
    const { commit: base } = await runner.verify(main, checks);
    runner.outside.write({ down: '' });
    const verifying = runner.verify(change(onBranch(runner, { 'deps.lock': '2\n' }), base), checks);
    await expect(verifying).rejects.toThrow('now fails on code where it has passed before');
  });
});

describe('the bounds on caches', () => {
  const filling = (kilobytes, file) => `head -c ${kilobytes * 1024} /dev/urandom > ${file}`;

  it('remove the results that were used longest ago, and what a kill left half written', async () => {
    const runner = await lockedRepo({ env: { BLOOM_SETUP_CACHE_MB: '1' } });
    const ready = (name) => runner.ready(`${INSTALL}; ${filling(400, `deps/${name}`)}`);
    for (const name of ['a', 'b', 'a']) await ready(name);
    mkdirSync(join(`${runner.results()[0]}.draft`, 'top'), { recursive: true });
    for (const name of ['c', 'a']) await ready(name);
    expect([runner.runs(), runner.results().length]).toEqual([3, 2]);
    await ready('b');
    expect(runner.runs()).toBe(4);
  });

  it('remove package caches with their results, but not those that a workspace relies on', async () => {
    const runner = await lockedRepo({ env: { BLOOM_PACKAGE_CACHE_MB: '1' } });
    const setup = `${INSTALL}; mkdir -p $XDG_CACHE_HOME; ${filling(1100, '$XDG_CACHE_HOME/large')}`;
    const workspace = await runner.ready(setup);
    await runner.verify(main, { setup, verify: 'true' });
    const all = runner.caches();
    await runner.stop();
    await runner.start();
    await expect.poll(() => all.map((it) => existsSync(it))).toEqual([true, true, false, false]);

    await workspace.archive();
    await runner.stop();
    await runner.start();
    await expect.poll(() => runner.caches()).toEqual([]);
  });
});
