import { type EventLog, nextMessage, pullBatch } from '@bloom/event-log';
import { type ConsumerInfo, DeliverPolicy, type JsMsg, type StoredMsg } from '@nats-io/jetstream';
import { encode, type Message } from '../file/records.ts';

/** Of up to 256 KB each, and so under the 64 MB at which the server drops a slow client. */
const BATCH = 200;
/** Fewer than this are quicker to ask for one by one than through a consumer. */
const FEW = 20;

/** These asked something of the server when the message was first stored, and would fail a restore. */
const isSpent = (name: string) => /^Nats-(Expected-|Msg-Id$)/i.test(name);

function recordOf(stream: string, message: JsMsg | StoredMsg): Message {
  const all = 'header' in message ? message.header : message.headers;
  const headers = [...(all ?? [])].filter(([name]) => !isSpent(name));
  return {
    kind: 'message',
    stream,
    sequence: message.seq,
    time: message.time.toISOString(),
    subject: message.subject,
    ...(headers.length > 0 && { headers }),
    data: encode(message.data),
  };
}

/** What a stream holds after one sequence and up to another, though messages go meanwhile. */
export async function* messagesBetween(log: EventLog, stream: string, after: number, last: number) {
  for (let seen = after; seen < last;) {
    const next = await nextMessage(log, stream, '>', seen);
    if (!next || next.seq > last) return;
    yield recordOf(stream, next);
    seen = next.seq;
    if (last - seen < FEW) continue;
    for await (const message of inBatches(log, stream, seen, last)) {
      yield recordOf(stream, message);
      seen = message.seq;
    }
  }
}

/** It may end early, as when a fetch times out. The caller goes on from the last message. */
async function* inBatches(log: EventLog, stream: string, after: number, last: number) {
  const consumer = await log.streams.consumers.get(stream, {
    deliver_policy: DeliverPolicy.StartSequence,
    opt_start_seq: after + 1,
    inactive_threshold: 30_000,
  });
  for (let isOver = false; !isOver;) {
    const batch: JsMsg[] = [];
    for await (const message of pullBatch(consumer, { max_messages: BATCH, expires: 5000 })) {
      if (message.seq <= last) batch.push(message);
      if ((isOver = message.seq >= last || message.info.pending === 0)) break;
    }
    isOver ||= batch.length < BATCH;
    yield* batch;
  }
  // One that is left goes by itself.
  await consumer.delete().catch(() => undefined);
}

export async function consumersOf(log: EventLog, stream: string): Promise<ConsumerInfo[]> {
  const consumers = [];
  for await (const consumer of log.manager.consumers.list(stream)) consumers.push(consumer);
  return consumers;
}

const covers = (filter: string, subject: string) =>
  filter.endsWith('>') ? subject.startsWith(filter.slice(0, -1)) : subject === filter;

/**
 * What a queue's consumers are not known to have finished with, and all that has no consumer yet.
 * It makes no consumer of its own, which trimming would take for a service's.
 */
export async function unsettledIn(log: EventLog, stream: string): Promise<Message[]> {
  const floors = new Map<string, number>();
  for (const { config, ack_floor } of await consumersOf(log, stream)) {
    if (config.durable_name) floors.set(config.filter_subject ?? '>', ack_floor.stream_seq);
  }
  const { state } = await log.manager.streams.info(stream, { subjects_filter: '>' });
  const filters = [...floors.keys()];
  for (const subject of Object.keys(state.subjects ?? {})) {
    if (!filters.some((filter) => covers(filter, subject))) floors.set(subject, 0);
  }

  const unsettled = new Map<number, Message>();
  await Promise.all(
    [...floors].map(async ([filter, floor]) => {
      let next = await nextMessage(log, stream, filter, floor);
      while (next && next.seq <= state.last_seq) {
        unsettled.set(next.seq, recordOf(stream, next));
        next = await nextMessage(log, stream, filter, next.seq);
      }
    }),
  );
  return [...unsettled.values()].sort((a, b) => a.sequence - b.sequence);
}
