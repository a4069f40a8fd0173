import { once } from 'node:events';
import { JobFailure, SHORTAGES } from '@bloom/contracts';
import { describeWith, scratchFolder, smallDisk, startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { countDeadLetters } from '../dead-letters.ts';
import { job, reportsIn, startWorker } from '../fixtures/jobs.ts';
import { publishJob } from './publish.ts';

const repo = (path) => ({
  name: 'shop',
  path,
  host: 'here',
  delivery: 'git',
  defaultBranch: 'main',
  target: 'main',
});
const NO_ROOM = /^Waiting for room on the disk of host here, which has under 8 MB free/;

describeWith('bwrap', 'a job on a small disk', (bubblewrap) => {
  /** Publishes one job of a type that writes. Its handler is given the number of its run. */
  async function start(handler, { home, input } = {}) {
    const disk = await smallDisk(bubblewrap, scratchFolder(), 16);
    const runs = [];
    const OpenRepo = (_, context) => handler(runs.push(context), disk, context.signal);
    const { log } = await startWorker(await startNats(), undefined, {
      queue: 'git',
      handlers: { OpenRepo },
      disk: { BLOOM_HOME: home ?? disk.path, BLOOM_HOST_ID: 'here', BLOOM_MIN_FREE_MB: 8 },
    });
    const source = { name: 'shop', path: '/shop' };
    await publishJob(log, job('j1', { type: 'OpenRepo', input: { source, ...input?.(disk) } }));
    const said = async () =>
      (await reportsIn(log)).map(({ type, data }) =>
        type === 'ReportWait' ? data.reason : (data.failure ?? type),
      );
    return { log, disk, runs, said };
  }

  async function expectWaitThenSuccess({ disk, said }, reason) {
    await expect.poll(said).toEqual([expect.stringMatching(reason)]);
    disk.free();
    await expect.poll(said).toEqual([expect.stringMatching(reason), null, 'ReportResult']);
  }

  it('waits, where it failed below the reserve', async () => {
    const started = await start(async (run, disk) => {
      if (run > 1) return repo('/shop');
      disk.fill(5);
      throw new JobFailure({ kind: 'work', message: 'The agent could not write.' });
    });
    await expectWaitThenSuccess(started, NO_ROOM);
    expect(started.runs).toHaveLength(2);
  });

  it('is cut off when the disk fills, and its result is not believed', async () => {
    const started = await start(async (run, disk, signal) => {
      if (run === 1) await Promise.all([once(signal, 'abort'), disk.fill()]);
      return repo('/shop');
    });
    await expectWaitThenSuccess(started, NO_ROOM);
    expect(started.runs).toHaveLength(2);
  });

  it("waits, where it failed and its repo's disk is full", async () => {
    const started = await start(
      async (run, disk) => {
        if (run === 1) disk.fill();
        if (disk.freeBytes() > 0) return repo('/shop');
        throw new Error('fatal: unable to write new index file');
      },
      { home: scratchFolder(), input: (disk) => ({ repo: repo(disk.path) }) },
    );
    await expectWaitThenSuccess(started, /^Waiting for room on the disk of \/proc/);
  });

  it('blames the environment, where the room was back before it ended', async () => {
    const { said } = await start(async () => {
      throw new JobFailure({ kind: 'setup', message: 'git failed. No space left on device' });
    });
    const message = `${SHORTAGES.disk} git failed. No space left on device`;
    await expect.poll(said).toEqual([{ kind: 'environment', message }]);
  });

  it('is a failure of the environment, where it fills the disk itself', async () => {
    const { log, runs, said } = await start(async (_, disk, signal) => {
      await Promise.all([once(signal, 'abort'), disk.fill()]);
      disk.free();
    });
    await expect.poll(said).toEqual([{ kind: 'environment', message: SHORTAGES.disk }]);
    expect([runs.length, await countDeadLetters(log)]).toEqual([1, 0]);
  });
});
