import { observe } from '@bloom/telemetry';
import type { EventLog } from '../connection.ts';
import type { Running } from '../service.ts';

const READ_IN_ORDER = ['INBOX', 'LOG', 'JOBS'] as const;
const STREAMS = [...READ_IN_ORDER, 'TRANSCRIPT', 'DEAD'] as const;

/** A stream's durable consumers, with the partitions as one, and each queue's hosts as one. */
async function backlogs(log: EventLog, stream: string) {
  const totals = new Map<string, { waiting: number; taken: number }>();
  for await (const { config, num_pending, num_ack_pending } of log.manager.consumers.list(stream)) {
    const [name] = config.durable_name?.split('-') ?? [];
    if (!name) continue;
    const { waiting, taken } = totals.get(name) ?? { waiting: 0, taken: 0 };
    totals.set(name, { waiting: waiting + num_pending, taken: taken + num_ack_pending });
  }
  return totals;
}

/** Asks the server at each scrape, so the figures hold while a consumer's service is down. */
export function observeStreams(log: EventLog): Running {
  const stop = observe(async (report) => {
    if (!log.connected) return;
    await Promise.all([
      ...STREAMS.map(async (stream) => {
        const { state } = await log.manager.streams.info(stream);
        report('bloom.stream.size', state.bytes, { stream });
        if (stream === 'DEAD') report('bloom.dead_letters', state.messages, {});
      }),
      ...READ_IN_ORDER.map(async (stream) => {
        for (const [consumer, { waiting, taken }] of await backlogs(log, stream)) {
          report('bloom.consumer.lag', waiting, { stream, consumer });
          report('bloom.consumer.unacknowledged', taken, { stream, consumer });
        }
      }),
    ]);
  });
  return { stop: () => Promise.resolve(stop()) };
}
