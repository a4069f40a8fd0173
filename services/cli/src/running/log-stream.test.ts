import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, scratchFolder, smallDisk } from '@bloom/testing';
import { pino } from 'pino';
import { expect, it, onTestFinished, vi } from 'vitest';
import { logStream } from './log-stream.ts';

describeWith('bwrap', 'a log on a full disk', (bubblewrap) => {
  async function openOnFullDisk() {
    const disk = await smallDisk(bubblewrap, scratchFolder(), 16);
    const file = join(disk.path, 'bloom.log');
    const fd = openSync(file, 'a');
    onTestFinished(() => closeSync(fd));
    const onLoss = vi.fn();
    const logger = pino({}, logStream(fd, onLoss));
    // The next line then fits only in part.
    logger.info('before');
    disk.fill();
    const lines = () => readFileSync(file, 'utf8').trimEnd().split('\n');
    return { disk, logger, onLoss, logged: () => lines().map((line) => JSON.parse(line).msg) };
  }

  it('neither throws nor waits, and writes its lines whole once there is room', async () => {
    const { disk, logger, onLoss, logged } = await openOnFullDisk();
    const long = 'é'.repeat(5000);
    logger.info(long);
    logger.fatal('the last');
    disk.free();
    await expect.poll(logged).toEqual(['before', long, 'the last']);
    expect(onLoss).not.toHaveBeenCalled();
  });

  it('counts the lines that it had no room to keep, and goes on', async () => {
    const { disk, logger, onLoss, logged } = await openOnFullDisk();
    for (let line = 0; line < 600; line++) logger.info('x'.repeat(10_000));
    disk.free();
    await expect.poll(() => onLoss.mock.calls).toEqual([[expect.any(Number)]]);
    logger.info('after');
    expect(logged()).toHaveLength(602 - onLoss.mock.calls[0][0]);
    expect(logged().at(-1)).toBe('after');
  });
});
