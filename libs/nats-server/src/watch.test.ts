import { shortageBehind } from '@bloom/contracts';
import { connectLog } from '@bloom/event-log';
import { describeWith, natsProgram, scratchFolder, smallDisk, testLogger } from '@bloom/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { findNatsServer } from './find.ts';
import { superviseNatsServer } from './supervise.ts';

const soon = { timeout: 60_000, interval: 100 };

async function onSmallDisk(bubblewrap, path, watching) {
  const disk = await smallDisk(bubblewrap, scratchFolder(), 16);
  const program = await findNatsServer({ named: path, cache: disk.path });
  const server = await superviseNatsServer(program, disk.path, testLogger(), watching);
  onTestFinished(() => server.stop());
  const log = await connectLog({ url: server.url, name: 'test', logger: testLogger() });
  onTestFinished(() => log.close());

  const acknowledged = new Map();
  let sent = 0;
  async function write() {
    const text = String(++sent).padEnd(5000);
    try {
      const { seq } = await log.streams.publish('log.project.a', text, { timeout: 1000 });
      acknowledged.set(seq, text);
      return 'stored';
    } catch (error) {
      return shortageBehind(error) ?? 'silence';
    }
  }
  async function expectNothingLost() {
    expect(acknowledged.size).toBeGreaterThan(0);
    for (const [seq, text] of acknowledged) {
      // A request is lost if the server is started again just then.
      const read = async () => (await log.manager.streams.getMessage('LOG', { seq })).string();
      await expect.poll(read, soon).toBe(text);
    }
  }
  expect(await write()).toBe('stored');
  return { disk, write, expectNothingLost };
}

function watching(bubblewrap, path) {
  it('refuses writes below its reserve, still reads, and goes on once there is room', async () => {
    const options = { reserveBytes: 2 * 2 ** 20, answerMs: 2000 };
    const { disk, write, expectNothingLost } = await onSmallDisk(bubblewrap, path(), options);
    for (const left of [1, 0]) {
      disk.fill(left);
      await expect.poll(write, soon).toBe('store');
      await expectNothingLost();
      disk.free();
      await expect.poll(write, soon).toBe('stored');
    }
    await expectNothingLost();
  });

  it('is started again after a write has met a full disk unseen', async () => {
    const { disk, write, expectNothingLost } = await onSmallDisk(bubblewrap, path(), {
      reserveBytes: 0,
      answerMs: 500,
    });
    disk.fill();
    await expect.poll(write, soon).not.toBe('stored');
    disk.free();
    await expect.poll(write, soon).toBe('stored');
    await expectNothingLost();
  });
}

describeWith('bwrap', 'a supervised server on a small disk', (bubblewrap) => {
  describe('the one that Bloom gets', () => watching(bubblewrap, natsProgram));
  describeWith('the newest nats-server', 'the newest', (path) => watching(bubblewrap, () => path));
});
