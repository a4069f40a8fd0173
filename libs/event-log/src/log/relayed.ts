import type { EventLog } from '../connection.ts';
import { addConsumer } from '../consume.ts';
import { nextMessage } from '../follow.ts';
import { pullBatch } from '../pull-batch.ts';
import { subjects } from '../topology.ts';

export const RELAY = {
  stream: 'LOG',
  durable: 'relay',
  subject: subjects.log('>'),
  inFlight: 1000,
} as const;

/**
 * Makes the relay of a restored LOG start after `position`. Its consumer cannot be told where to
 * start, since every orchestrator asks for one with the same settings, so this acknowledges for it.
 */
export async function markRelayed(log: EventLog, position: number): Promise<void> {
  const consumer = await addConsumer(log, RELAY);
  const { last_seq } = (await log.manager.streams.info('LOG')).state;
  for (;;) {
    const { ack_floor: floor, num_pending } = await consumer.info();
    const next = await nextMessage(log, 'LOG', RELAY.subject, floor.stream_seq);
    if (!next || next.seq > position) return;
    // No more than are left, or the relay would wait for the others to be delivered again.
    const left = num_pending - (last_seq - position);
    const max_messages = Math.max(1, Math.min(left, RELAY.inFlight / 2));
    const acks = [];
    for await (const message of pullBatch(consumer, { max_messages, expires: 10_000 })) {
      if (message.seq <= position) acks.push(message.ackAck({ timeout: 60_000 }));
    }
    await Promise.all(acks);
  }
}
