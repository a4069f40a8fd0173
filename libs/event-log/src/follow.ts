import { type ConsumerMessages, DeliverPolicy, type JsMsg } from '@nats-io/jetstream';
import type { EventLog } from './connection.ts';
import { persist } from './persist.ts';
import type { Stream } from './topology.ts';

/** A cluster loses readers without a word. On one server, quick beats would be much of an idle Bloom's work. */
const IN_CLUSTER = { expires: 10_000, idle_heartbeat: 2000 };
const ALONE = { expires: 30_000, idle_heartbeat: 12_000 };

export interface FollowOptions {
  /** The last sequence already seen. */
  after: number;
  /** Ends once this sequence has been yielded. It must be one that will be. */
  until?: number;
  signal: AbortSignal;
}

/**
 * A reader lives on one server, and the client would wait for it for ever. If that server is gone,
 * the heartbeats stop. If its copy of the stream is stale, or its last delivery was lost on the way,
 * they go on as if there were nothing to read.
 */
async function stopWhenStuck(
  messages: ConsumerMessages,
  isBehind: () => Promise<boolean>,
): Promise<void> {
  for await (const { type } of messages.status()) {
    if (type === 'heartbeats_missed') messages.stop();
    // Not awaited: an election delays the answer, and heartbeats may be missed meanwhile.
    if (type === 'heartbeat') void isBehind().then((behind) => behind && messages.stop());
  }
}

/** A subject's messages in order, with no gap and no repeat, through restarts of the server. */
export async function* follow(
  log: EventLog,
  stream: Stream | `KV_${string}`,
  subject: string,
  { after, until = Infinity, signal }: FollowOptions,
): AsyncGenerator<JsMsg> {
  let seen = after;
  let messages: ConsumerMessages | undefined;
  const interrupt = () => messages?.stop();
  const stopListening = log.onReconnect(interrupt);
  signal.addEventListener('abort', interrupt);

  /** Asks the stream's leader. A lone server loses a delivery only with the connection. */
  async function isBehind(): Promise<boolean> {
    if (!log.nats.info?.cluster) return false;
    // With no answer, the next heartbeat asks again.
    const next = await nextMessage(log, stream, subject, seen).catch(() => null);
    return next !== null && next.seq > seen;
  }

  try {
    while (!signal.aborted && seen < until) {
      messages = await persist(
        { logger: log.logger, signal, doing: `follow ${stream}` },
        async () => {
          const consumer = await log.streams.consumers.get(stream, {
            filter_subjects: subject,
            deliver_policy: DeliverPolicy.StartSequence,
            opt_start_seq: seen + 1,
            inactive_threshold: 30_000,
          });
          return consumer.consume({
            max_messages: 500,
            ...(log.nats.info?.cluster ? IN_CLUSTER : ALONE),
          });
        },
      );
      if (signal.aborted) return;
      void stopWhenStuck(messages, isBehind);
      for await (const message of messages) {
        if (message.seq <= seen) continue;
        seen = message.seq;
        yield message;
        if (seen >= until || signal.aborted) return;
      }
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    interrupt();
    stopListening();
    signal.removeEventListener('abort', interrupt);
  }
}

/** The sequence of a subject's last message, or 0. */
export async function lastSequence(log: EventLog, stream: Stream, subject: string) {
  const message = await log.manager.streams.getMessage(stream, { last_by_subj: subject });
  return message?.seq ?? 0;
}

/** A subject's first message after the sequence `after`, if it has one. */
export function nextMessage(log: EventLog, stream: string, subject: string, after: number) {
  const request = { seq: after + 1, next_by_subj: subject };
  return log.manager.streams.getMessage(stream, request);
}
