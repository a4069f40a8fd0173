import { startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { messagesBetween } from './messages.ts';

it('fails, and does not wait for ever, when its server is gone between two batches', async () => {
  const nats = await startNats();
  const log = await nats.connect();
  await Promise.all(Array.from({ length: 300 }, () => log.streams.publish('dead.test', '{}')));

  let read = 0;
  let failure;
  void (async () => {
    for await (const { sequence } of messagesBetween(log, 'DEAD', 0, 300)) {
      read = sequence;
      if (sequence === 2) await nats.kill();
    }
  })().catch((error) => (failure = error));

  await expect.poll(() => failure?.name).toBe('TimeoutError');
  expect(read).toBe(201);
});
