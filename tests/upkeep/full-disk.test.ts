import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHORTAGES } from '@bloom/contracts';
import { endProcess, identify, isRunning } from '@bloom/sandbox';
import {
  bloomHome,
  describeWith,
  diskOf,
  onSmallDisk,
  ownerAt,
  scratchFolder,
} from '@bloom/testing';
import { execa, execaSync } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { whileFull } from '../chaos/full-disk.ts';
import { attemptsOf, eventually, makePlan, timeout } from '../safety/fixtures/plan.ts';

/**
 * A Bloom whose home is a tmpfs, with its log there. Its hosts keep 40 MB free, and so its store
 * keeps 10. `repos` is another tmpfs, which only Bloom sees.
 */
async function startOnSmallDisk(bubblewrap) {
  const bloom = bloomHome({ env: { BLOOM_MIN_FREE_MB: '40', BLOOM_SANDBOX: 'off' } });
  const repos = scratchFolder();
  const disks = [...onSmallDisk(bloom.home, 200), '--size', `${16 * 2 ** 20}`, '--tmpfs', repos];
  const command = [process.execPath, bloom.program, 'up', '--detach', '--json'];
  const { stdout } = await execa(bubblewrap, [...disks, ...command], {
    env: bloom.env,
    extendEnv: false,
  });
  const running = identify(JSON.parse(stdout).pid);
  const disk = diskOf(running.pid, bloom.home);
  const logs = () => readFileSync(join(disk.path, 'logs/bloom.log'), 'utf8');
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail' && isRunning(running)) console.error(logs().slice(-6000));
    await endProcess(running, 60_000);
  });
  const server = JSON.parse(readFileSync(join(disk.path, 'server.json'), 'utf8'));
  Object.assign(bloom.env, { BLOOM_URL: server.url, BLOOM_TOKEN: server.token });
  return { bloom: { ...bloom, ...ownerAt(() => server), logs }, running, disk, repos };
}

const send = (bloom, id, text) =>
  fetch(`${bloom.server().url}/api/projects/${id}/tasks/a/notes`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${bloom.server().token}`,
      'content-type': 'application/json',
    },
    body: JSON.stringify({ text }),
  });

async function expectDoneAtNoCost(bloom, plan) {
  await eventually(async () => (await plan.task('a')).status).toBe('done');
  expect(attemptsOf({ a: await plan.task('a') })).toEqual({ a: 1 });
  // A job that ends just after room is made fails, and is retried for nothing.
  const costs = (await bloom.events()).filter(
    ({ type, data }) =>
      (type === 'QuestionAsked' && data.type !== 'todo') ||
      (type === 'JobFailed' && !data.failure.message.startsWith(SHORTAGES.disk)),
  );
  expect(costs).toEqual([]);
  expect(await bloom.json(['questions'])).toEqual([]);
  expect(await bloom.json(['dead-letters'])).toEqual([]);
}

describeWith('bwrap', 'a disk that fills', (bubblewrap) => {
  it('holds work up, refuses writes with 507, and loses nothing', { timeout }, async () => {
    const { bloom, disk } = await startOnSmallDisk(bubblewrap);
    const plan = makePlan(bloom, {
      tasks: { a: { does: 'echo a > a' } },
      settings: { verify_retries: 0 },
      verify:
        'test -e a || exit 0; signal verifying; await go; test -e $(dirname $PWD)/../ballast && exit 1; true',
    });
    const id = await plan.start();
    await plan.signalled('verifying');
    disk.fill(25);
    plan.signal('go');
    await eventually(async () => (await plan.task('a')).waitingFor).toMatch(
      /room on the disk of host local/,
    );
    await eventually(plan.told).toContain('under 40 MB free');

    disk.fill(5);
    const note = (text) => send(bloom, id, text);
    await eventually(async () => (await note('Until it is full')).status).toBe(507);
    expect((await (await note('Refused')).json()).detail).toMatch(
      /store is full.*Free disk space.*not stored/,
    );
    const refused = await bloom.run(['note', 'a', 'Refused', '--project', id]);
    expect(refused).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('store is full'),
    });
    expect((await plan.task('a')).status).toBe('in_progress');

    disk.free();
    await expectDoneAtNoCost(bloom, plan);
    expect((await plan.task('a')).notes.map(({ text }) => text)).not.toContain('Refused');
    expect(existsSync(join(plan.repo.path, 'a'))).toBe(true);
  });

  it('outlasts having no byte left while an agent works', { timeout }, async () => {
    const { bloom, running, disk } = await startOnSmallDisk(bubblewrap);
    // Like a careless agent, it would call itself finished though its write had failed.
    const does = `if ! test -e begun; then touch begun; signal working
      while seq 2000 >> begun; do sleep 0.05; done
      seq 100000 > a || :; exit 0; fi; seq 100000 > a`;
    const plan = makePlan(bloom, { tasks: { a: { does } }, settings: { verify_retries: 0 } });
    const id = await plan.start();
    await plan.signalled('working');

    await whileFull(disk, async () => {
      await eventually(async () => (await send(bloom, id, 'Refused')).status).toBe(507);
      // More than the last block of the log can hold.
      for (let more = 0; more < 20; more++) await send(bloom, id, 'Refused');
    });

    await expectDoneAtNoCost(bloom, plan);
    expect(isRunning(running)).toBe(true);
    expect(plan.repo.git('show', 'main:a').split('\n')).toHaveLength(100_000);
    const logged = bloom
      .logs()
      .split('\n')
      .filter((line) => line.startsWith('{'));
    expect(logged.map((line) => JSON.parse(line).msg)).toContain(
      'The disk is nearly full; writes are refused until there is room',
    );
  });

  it(
    "leaves the owner's checkout whole, where its own disk is the full one",
    { timeout },
    async () => {
      const { bloom, running, repos } = await startOnSmallDisk(bubblewrap);
      const disk = diskOf(running.pid, repos);
      const plan = makePlan(bloom, {
        files: { a: 'small\n' },
        tasks: { a: { does: 'yes | head -c 2000000 > a' } },
        verify: 'grep -q small a || { signal verifying; await go; }',
        repo: { path: join(repos, 'shop') },
      });
      // Outside Bloom's mounts there must be a repo too, for the command that reads the config.
      for (const top of [repos, disk.path])
        execaSync('cp', ['-a', plan.repo.path, join(top, 'shop')]);
      const text = () => readFileSync(join(disk.path, 'shop/a'), 'utf8');
      await plan.start();
      await plan.signalled('verifying');
      disk.fill(0.5);
      plan.signal('go');
      await eventually(async () => (await plan.task('a')).waitingFor).toMatch(
        /room on the disk of .*shop/,
      );
      await expect.poll(() => text().slice(0, 20), { timeout: 30_000 }).toBe('small\n');

      disk.free();
      await expectDoneAtNoCost(bloom, plan);
      expect(text()).toHaveLength(2_000_000);
    },
  );
});
