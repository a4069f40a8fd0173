import type { EventLog } from './connection.ts';
import type { Running } from './service.ts';
import type { Stream } from './topology.ts';

const TRIM_EVERY_MS = 5 * 60_000;

/** Removes what every consumer has acknowledged, but for the last `keep` messages. */
export async function trim(log: EventLog, stream: 'INBOX' | 'JOBS', keep = 1000): Promise<void> {
  // Read first, so that a consumer found idle below has handled all of this.
  const { state } = await log.manager.streams.info(stream, { subjects_filter: '>' });
  let handled = state.last_seq - keep;
  const filters: string[] = [];
  for await (const consumer of log.manager.consumers.list(stream)) {
    filters.push(consumer.config.filter_subject ?? '>');
    const idle = consumer.num_pending === 0 && consumer.num_ack_pending === 0;
    if (!idle) handled = Math.min(handled, consumer.ack_floor.stream_seq);
  }
  const isRead = (subject: string) =>
    filters.some((filter) =>
      filter.endsWith('>') ? subject.startsWith(filter.slice(0, -1)) : subject === filter,
    );
  // A service that has never run has no consumer yet, and its messages must wait for it.
  if (handled < state.first_seq || !Object.keys(state.subjects ?? {}).every(isRead)) return;
  await log.manager.streams.purge(stream, { seq: handled + 1 });
}

export function keepTrimmed(log: EventLog): Running {
  const timer = setInterval(() => {
    Promise.all([trim(log, 'INBOX'), trim(log, 'JOBS')]).catch((err: unknown) =>
      log.logger.warn({ err }, 'Could not trim the queues'),
    );
  }, TRIM_EVERY_MS);
  return { stop: () => Promise.resolve(clearInterval(timer)) };
}

/** Removes one message, if it is still there. Its bytes are not overwritten. */
export async function removeMessage(log: EventLog, stream: Stream, seq: number): Promise<void> {
  try {
    await log.manager.streams.deleteMessage(stream, seq, false);
  } catch (error) {
    if (await log.manager.streams.getMessage(stream, { seq })) throw error;
  }
}
