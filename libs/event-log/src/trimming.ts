import type { EventLog } from './connection.ts';
import { nextMessage } from './follow.ts';
import type { Stream } from './topology.ts';

/** Removes what every consumer has acknowledged, but for the last `keep` messages. */
export async function trim(log: EventLog, stream: 'INBOX' | 'JOBS', keep = 1000): Promise<void> {
  // Read first, so that a consumer found idle below has handled all of this.
  const { state } = await log.manager.streams.info(stream, { subjects_filter: '>' });
  let handled = state.last_seq - keep;
  async function spare(subject: string, after: number): Promise<void> {
    const first = await nextMessage(log, stream, subject, after);
    if (first) handled = Math.min(handled, first.seq - 1);
  }

  const filters: string[] = [];
  for await (const consumer of log.manager.consumers.list(stream)) {
    const filter = consumer.config.filter_subject ?? '>';
    if (consumer.config.durable_name) filters.push(filter);
    const idle = consumer.num_pending === 0 && consumer.num_ack_pending === 0;
    if (!idle) await spare(filter, consumer.ack_floor.stream_seq);
  }
  const isRead = (subject: string) =>
    filters.some((filter) =>
      filter.endsWith('>') ? subject.startsWith(filter.slice(0, -1)) : subject === filter,
    );
  // A service that has never run has no consumer yet, and its messages must wait for it.
  for (const subject of Object.keys(state.subjects ?? {}))
    if (!isRead(subject)) await spare(subject, 0);
  if (handled >= Math.max(state.first_seq, 1))
    await log.manager.streams.purge(stream, { seq: handled + 1 });
}

/** Removes one message, if it is still there. Its bytes are not overwritten. */
export async function removeMessage(log: EventLog, stream: Stream, seq: number): Promise<void> {
  try {
    await log.manager.streams.deleteMessage(stream, seq, false);
  } catch (error) {
    if (await log.manager.streams.getMessage(stream, { seq })) throw error;
  }
}
