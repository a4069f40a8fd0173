import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bloomHome, describeWith, diskOf, onSmallDisk, ownerAt } from '@bloom/testing';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { attemptsOf, eventually, makePlan, timeout } from '../safety/fixtures/plan.ts';

/** A Bloom whose home is a tmpfs. Its hosts keep 40 MB free, and so its store keeps 10. */
async function startOnSmallDisk(bubblewrap) {
  const bloom = bloomHome({ env: { BLOOM_MIN_FREE_MB: '40', BLOOM_SANDBOX: 'off' } });
  const command = [process.execPath, bloom.program, 'up', '--json'];
  const up = execa(bubblewrap, [...onSmallDisk(bloom.home, 200), ...command], {
    env: bloom.env,
    extendEnv: false,
    reject: false,
  });
  const { value } = await up[Symbol.asyncIterator]().next();
  const { pid } = JSON.parse(value);
  onTestFinished(async ({ task }) => {
    process.kill(pid);
    const { stderr } = await up;
    if (task.result?.state === 'fail') console.error(stderr.slice(-6000));
  });
  const disk = diskOf(pid, bloom.home);
  const server = JSON.parse(readFileSync(join(disk.path, 'server.json'), 'utf8'));
  Object.assign(bloom.env, { BLOOM_URL: server.url, BLOOM_TOKEN: server.token });
  return { bloom: { ...bloom, ...ownerAt(() => server) }, disk };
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
    const { url, token } = bloom.server();
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const note = (text) =>
      fetch(`${url}/api/projects/${id}/tasks/a/notes`, {
        method: 'POST',
        headers,
        body: JSON.stringify({ text }),
      });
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
    await eventually(async () => (await plan.task('a')).status).toBe('done');
    const a = await plan.task('a');
    expect(attemptsOf({ a })).toEqual({ a: 1 });
    expect(a.notes.map(({ text }) => text)).not.toContain('Refused');
    expect(existsSync(join(plan.repo.path, 'a'))).toBe(true);
    expect(await bloom.json(['dead-letters'])).toEqual([]);
  });
});
