import { once } from 'node:events';
import { createServer } from 'node:net';
import { setImmediate as settled } from 'node:timers/promises';
import { describeWith, repoAt, scratchFolder } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { appears, startRunner } from '../fixtures/runner.ts';
import { SharedPorts } from './shared-ports.ts';

describe('a check that is to run alone', () => {
  function queue() {
    const [ports, started, uses] = [new SharedPorts(), [], {}];
    const sandbox = { connection: { network: { sharesPorts: true } } };
    function come(name, user, signal = new AbortController().signal) {
      ports.use(sandbox, user, signal).then(
        (use) => started.push(name) && (uses[name] = use),
        () => undefined,
      );
      return settled();
    }
    return { started, uses, come, end: (name) => (uses[name].end(), settled()) };
  }

  it('waits for earlier checks, holds back later ones, and leaves turns be', async () => {
    const { started, come, end } = queue();
    await come('earlier', 'check');
    await come('alone', 'alone');
    await come('later', 'check');
    await come('turn', 'turn');
    expect(started).toEqual(['earlier', 'turn']);
    await end('earlier');
    expect(started).toEqual(['earlier', 'turn', 'alone']);
    await end('alone');
    expect(started).toEqual(['earlier', 'turn', 'alone', 'later']);
  });

  it('holds back nobody once it is cancelled', async () => {
    const [{ started, come }, job] = [queue(), new AbortController()];
    await come('earlier', 'check');
    await come('alone', 'alone', job.signal);
    await come('later', 'check');
    job.abort();
    await settled();
    expect(started).toEqual(['earlier', 'later']);
  });
});

const until = (file) => `until [ -e $OUTSIDE/${file} ]; do sleep 0.05; done`;

/** A runner with one commit to verify. Its programs meet in `outside`. */
async function given(sandbox, network = []) {
  const outside = repoAt(scratchFolder());
  const grants = { env: ['OUTSIDE'], read: [], write: [outside.path], network };
  const runner = await startRunner({ sandbox, grants, env: { OUTSIDE: outside.path } });
  const subject = { kind: 'commit', commit: runner.checkout.git('rev-parse', 'HEAD'), base: null };
  const verify = (command, retries = 0) => runner.verify(subject, { verify: command, retries });
  /** Runs `work` while an agent's turn is under way. */
  async function besideTurn(work) {
    const turn = (await runner.cut()).turn(`touch $OUTSIDE/began; ${until('over')}`);
    await appears(outside, 'began');
    const result = await work();
    outside.write({ over: '' });
    await turn;
    return result;
  }
  return { ...runner, outside, verify, besideTurn };
}

/** The second suite starts while the first has the port, and the first keeps it until the second has tried. */
async function twoSuitesOnOnePort({ verify, outside }) {
  const free = createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const { port } = free.address();
  free.close();
  const bind = (then) =>
    `node -e "require('net').createServer().listen(${port}, '127.0.0.1', () => ${then})"`;
  const hold = `{ require('child_process').execSync('touch $OUTSIDE/bound; ${until('tried')}'); process.exit() }`;
  const first = verify(bind(hold));
  await appears(outside, 'bound');
  const second = verify(
    `${bind('process.exit()')}; status=$?; printf $status >>$OUTSIDE/tried; exit $status`,
  );
  const outcomes = (await Promise.all([first, second])).map(({ outcome }) => outcome);
  return { outcomes, statuses: outside.read('tried') };
}

const FAILS = 'printf x >>$OUTSIDE/runs; false';

function sharing(sandbox, network = []) {
  it('a suite that lost its port to another passes alone, and is not flaky', async () => {
    const runner = await given(sandbox, network);
    expect(await twoSuitesOnOnePort(runner)).toEqual({
      outcomes: ['passed', 'passed'],
      statuses: '10',
    });
    expect(await runner.transcript()).toContain('so it runs again alone');
  });

  it('a true failure beside a turn costs one run more, and with nothing beside it none', async () => {
    const { verify, besideTurn, outside } = await given(sandbox, network);
    expect((await besideTurn(() => verify(FAILS, 1))).outcome).toBe('failed');
    expect(outside.read('runs')).toBe('xxx');
    outside.write({ runs: '' });
    await verify(FAILS, 1);
    expect(outside.read('runs')).toBe('xx');
  });
}

describe('with no sandbox', () => sharing('off'));
describeWith('sandbox', 'with every host granted', () => sharing('required', ['*']));

describeWith('bwrap', 'with networks of their own', () => {
  it('two suites have one port at once, and a failure counts as it is', async () => {
    const runner = await given('required');
    expect(await twoSuitesOnOnePort(runner)).toEqual({
      outcomes: ['passed', 'passed'],
      statuses: '0',
    });
    await runner.besideTurn(() => runner.verify(FAILS));
    expect(runner.outside.read('runs')).toBe('x');
  });
});
