import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { repoAt, scratchFolder } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { appears, startRunner } from '../fixtures/runner.ts';

const main = { kind: 'base', branch: 'main', base: 'main' };
const change = (commit, base = null) => ({ kind: 'commit', commit, base });

/** A runner whose checks can write to `outside`, where the test sees what they did. */
async function watchedRunner(options = {}) {
  const outside = repoAt(scratchFolder());
  const grants = { env: ['OUTSIDE'], read: [], write: [outside.path] };
  const env = { OUTSIDE: outside.path, ...options.env };
  return { ...(await startRunner({ ...options, grants, env })), outside };
}

describe('verify', () => {
  it('runs once for a tree that passes, across commits and restarts, until the checks change', async () => {
    const runner = await watchedRunner();
    const verify = 'echo ran >> $OUTSIDE/runs';
    const head = change(runner.checkout.git('rev-parse', 'HEAD'));
    const together = await Promise.all([1, 2].map(() => runner.verify(head, { verify })));
    expect(together.map(({ remembered }) => remembered).sort()).toEqual([false, true]);

    await runner.stop();
    await runner.start();
    const sameTree = runner.checkout.commit({ 'app.txt': 'one\n' });
    expect(await runner.verify(change(sameTree), { verify })).toMatchObject({
      outcome: 'passed',
      remembered: true,
    });
    expect(runner.outside.read('runs')).toBe('ran\n');

    await runner.verify(head, { setup: 'true', verify });
    expect(runner.outside.read('runs')).toBe('ran\nran\n');
    expect(readdirSync(join(runner.home, 'workspaces'))).toEqual(['.removing']);
  });

  it('reruns a failure as often as it is told, and does not remember it', async () => {
    const runner = await watchedRunner();
    const checks = { verify: 'printf x >> $OUTSIDE/runs; echo broken >&2; exit 4', retries: 2 };
    expect(await runner.verify(main, checks)).toMatchObject({
      outcome: 'failed',
      output: 'broken\nThe command exited with status 4.',
    });
    await runner.verify(main, { ...checks, retries: 0 });
    expect(runner.outside.read('runs')).toBe('xxxx');
  });

  it('calls a pass after a failure flaky, unless only setup failed', async () => {
    const runner = await watchedRunner();
    const failsOnce = (name) => `! mkdir $OUTSIDE/${name} || { echo timed out; exit 1; }`;
    expect(await runner.verify(main, { verify: failsOnce('a'), retries: 1 })).toMatchObject({
      outcome: 'flaky',
      output: 'timed out\nThe command exited with status 1.',
    });
    const checks = { setup: failsOnce('b'), verify: 'true', retries: 1 };
    expect((await runner.verify(main, checks)).outcome).toBe('passed');
  });

  it('passes no tree on the strength of files that are not in it', async () => {
    const runner = await startRunner({ files: { '.gitignore': 'built\n', 'app.txt': 'one\n' } });
    const mends = 'grep formatted app.txt || { echo formatted > app.txt; exit 1; }';
    expect((await runner.verify(main, { verify: mends, retries: 1 })).outcome).toBe('failed');

    const workspace = await runner.cut();
    const plant = 'mkdir -p $XDG_CACHE_HOME; touch new built ~/built $XDG_CACHE_HOME/built';
    const result = await workspace.turn(plant);
    expect(await workspace.handIn(result)).toEqual(['new']);
    const verify = 'test -e built || test -e ~/built || test -e $XDG_CACHE_HOME/built';
    expect((await runner.verify(change(result.work.head), { verify })).outcome).toBe('failed');
  });

  it('fails at its time limit, even if it then exits with 0, and is not run again', async () => {
    const runner = await startRunner();
    const verify = 'trap "exit 0" TERM; sleep 600 & wait';
    expect(await runner.verify(main, { verify, timeoutMinutes: 0.01, retries: 2 })).toMatchObject({
      outcome: 'failed',
      cause: { kind: 'timeout' },
      output: expect.stringContaining('ran past its time limit of 0.01 minutes'),
    });
    expect((await runner.transcript()).match(/^Verifying/gm)).toHaveLength(1);
  });

  it('keeps to BLOOM_VERIFY_SLOTS, and takes no slot from agents', async () => {
    const env = { BLOOM_VERIFY_SLOTS: '1', BLOOM_AGENT_SLOTS: '1' };
    const runner = await watchedRunner({ env });
    const verify = `cd $OUTSIDE; echo in >> runs; until [ -e go ]; do sleep 0.05; done; echo out >> runs`;
    const both = ['a', 'b'].map((name) => runner.verify(main, { verify: `${verify} # ${name}` }));
    await appears(runner.outside, 'runs');
    await (await runner.cut()).turn('touch $OUTSIDE/go');
    await Promise.all(both);
    expect(runner.outside.read('runs')).toBe('in\nout\nin\nout\n');
  });

  it("tells a red base from a change's own failure", async () => {
    const { checkout, verify } = await startRunner({ files: { state: 'green', 'app.js': '' } });
    const checks = { verify: 'grep green state' };
    const green = checkout.git('rev-parse', 'HEAD');
    const red = checkout.commit({ state: 'red' });
    const unrelated = checkout.commit({ other: '' });
    const mended = checkout.commit({ state: 'green' });
    const verdict = async (commit, base) => {
      const { outcome, baseRed } = await verify(change(commit, base), checks);
      return [outcome, baseRed];
    };
    expect(await verdict(red, green)).toEqual(['failed', false]);
    expect(await verdict(unrelated, red)).toEqual(['failed', true]);
    expect(await verdict(mended, red)).toEqual(['passed', false]);
  });

  it('runs a base afresh, so that no change is blamed for a database that has stopped', async () => {
    const { checkout, outside, verify } = await watchedRunner({ files: { 'app.js': '' } });
    const checks = { verify: 'printf x >> $OUTSIDE/runs; ! test -e $OUTSIDE/stopped' };
    const base = (await verify(main, checks)).commit;
    const work = change(checkout.commit({ 'app.js': 'more' }), base);
    checkout.git('reset', '--quiet', '--hard', base);
    outside.write({ stopped: '' });
    expect(await verify(work, checks)).toMatchObject({ outcome: 'failed', baseRed: true });

    // The project asks about the base next, and is told what was just seen. After that it is run.
    expect([(await verify(main, checks)).outcome, outside.read('runs')]).toEqual(['failed', 'xxx']);
    outside.write({ stopped: null });
    expect([(await verify(main, checks)).outcome, outside.read('runs')]).toEqual([
      'passed',
      'xxxx',
    ]);
  });

  it('names a failing test in the middle of a long log, with no colour, and keeps the whole log', async () => {
    const runner = await watchedRunner({ env: { MY_TOKEN: 'hunter2hunter2' } });
    const verify = [
      "seq -f 'ok %g' 3000",
      String.raw`printf '10%%\r\033[31mnot ok 3001\033[0m - hunter2\033[1mhunter2 rounds down\r\n'`,
      "seq -f 'ok %g' 3002 30000; exit 1",
    ].join('; ');
    const { output, cause } = await runner.verify(main, { verify });
    expect(output).toContain('[…]\nnot ok 3001 - [redacted] rounds down\n[…]');
    expect(output).toContain('ok 30000\nThe command exited with status 1. Tests fail.');
    expect(cause.kind).toBe('failing_tests');

    const [, log] = /bloom logs (log-\w+) --project abc123/.exec(output);
    const lines = (await runner.entries(log)).flatMap(({ text }) => text.split('\n'));
    expect([lines.length, lines[3000]]).toEqual([30_000, 'not ok 3001 - [redacted] rounds down']);
  });

  it('does not call a base with no code red', async () => {
    const { checkout, verify } = await startRunner({ files: { 'README.md': '# Shop\n' } });
    expect((await verify(main, { verify: 'false' })).outcome).toBe('empty');
    const base = checkout.git('rev-parse', 'HEAD');
    const first = change(checkout.commit({ 'app.js': '' }), base);
    expect(await verify(first, { verify: 'false' })).toMatchObject({ baseRed: false });
  });

  it('blames a change for breaking setup, and not for a lost network', async () => {
    const { checkout, outside, verify } = await watchedRunner({ files: { 'deps.js': 'good' } });
    const checks = { setup: 'grep -q good deps.js && ! cat $OUTSIDE/offline', verify: 'true' };
    const base = (await verify(main, checks)).commit;
    const broken = change(checkout.commit({ 'deps.js': 'bad' }), base);
    expect(await verify(broken, checks)).toMatchObject({ outcome: 'failed', baseRed: false });

    outside.write({ offline: 'no route to the registry\n' });
    const sound = change(checkout.commit({ 'deps.js': 'good, and more' }), base);
    await expect(verify(sound, checks)).rejects.toMatchObject({
      failure: { kind: 'environment', message: expect.stringContaining('no route') },
    });
  });
});

it('offers the memory the commands that passed, unless one holds a secret', async () => {
  const runner = await startRunner({ files: { 'app.txt': 'one\n', '.gitignore': '.env\n' } });
  runner.checkout.write({ '.env': 'DB_PASSWORD=from-the-env-file\n' });
  const offered = async (checks) => (await runner.verify(main, checks)).passedWith;

  const plain = { setup: 'true', verify: 'CI=1 API_KEY=$KEY true' };
  expect(await offered(plain)).toEqual(plain);
  for (const setup of [
    'API_KEY="typed-in" true',
    `: ghp_${'a1B2'.repeat(9)}`,
    ': from-the-env-file',
  ])
    expect(await offered({ setup, verify: 'true' }), setup).toBeUndefined();
});
