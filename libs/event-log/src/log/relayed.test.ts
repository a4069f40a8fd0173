import { startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { addConsumer } from '../consume.ts';
import { markRelayed, RELAY } from './relayed.ts';

it('fails, and does not wait for ever, when its server is gone during a pull', async () => {
  const nats = await startNats();
  const log = await nats.connect();
  await log.streams.publish('log.project.abc123', '{}');
  // Held by another reader, so that the pull has to wait.
  const relay = await addConsumer(log, RELAY);
  (await relay.next()).nak(600_000);

  let failure;
  markRelayed(log, 1).catch((error) => (failure = error));
  await expect.poll(async () => (await relay.info()).num_waiting).toBe(1);
  await nats.kill();

  await expect.poll(() => failure?.name).toBe('TimeoutError');
});
