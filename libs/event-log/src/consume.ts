import { setMaxListeners } from 'node:events';
import { originIn, within } from '@bloom/telemetry';
import { AckPolicy, type ConsumerMessages, DeliverPolicy, type JsMsg } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';
import type { EventLog } from './connection.ts';
import { persist } from './persist.ts';
import type { Running } from './service.ts';
import type { Stream } from './topology.ts';

/** Short, so that a dead process's messages move on soon. Heartbeats keep a live one's. */
const ACK_WAIT_MS = 5000;
export const HEARTBEAT_MS = 1500;

/**
 * A pull that has gone silent is made again after two of these. A cluster loses pulls without a word.
 * On one server, quick beats would only be most of an idle Bloom's work.
 */
const pullHeartbeatMs = ({ nats }: EventLog) => (nats.info?.cluster ? 3000 : 12_000);

export interface Subscription {
  stream: Stream;
  durable: string;
  subject: string;
  /** Unacknowledged messages across all replicas. 1 keeps order. */
  inFlight: number;
  /** Messages that this process holds at once. */
  capacity: number;
  /**
   * Must ack or nak. If it throws, the message comes again after the ack wait. `stopping` aborts
   * when the service is told to stop.
   */
  handle(message: JsMsg, stopping: AbortSignal): Promise<void>;
}

export async function addConsumer(
  log: EventLog,
  {
    stream,
    durable,
    ...subscription
  }: Pick<Subscription, 'stream' | 'durable' | 'subject' | 'inFlight'>,
) {
  const info = await log.manager.consumers.add(stream, {
    durable_name: durable,
    filter_subject: subscription.subject,
    ack_policy: AckPolicy.Explicit,
    deliver_policy: DeliverPolicy.All,
    ack_wait: nanos(ACK_WAIT_MS),
    max_ack_pending: subscription.inFlight,
  });
  return log.streams.consumers.getConsumerFromInfo(info);
}

/** Reads a durable consumer for as long as the service runs, through restarts of the server. */
export async function consume(log: EventLog, subscription: Subscription): Promise<Running> {
  const { stream, durable, capacity } = subscription;
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const trying = { logger: log.logger, signal, doing: `read ${stream} as ${durable}` };
  const held = new Set<Promise<void>>();
  let pull: ConsumerMessages | undefined;
  let freed = () => {};

  const stopListening = log.onReconnect(() => pull?.stop());

  function take(message: JsMsg): void {
    const heartbeat = setInterval(() => {
      if (log.connected) message.working();
    }, HEARTBEAT_MS);
    const handling = subscription
      .handle(message, signal)
      .catch((err: unknown) => {
        if (!signal.aborted) log.logger.error({ err, durable }, 'A message will be redelivered');
      })
      .finally(() => {
        clearInterval(heartbeat);
        held.delete(handling);
        freed();
      });
    held.add(handling);
  }

  const open = () => addConsumer(log, subscription);

  const consumer = await persist(trying, open);

  async function pullOnce(): Promise<void> {
    pull = await consumer.fetch({
      max_messages: capacity - held.size,
      expires: 30_000,
      idle_heartbeat: pullHeartbeatMs(log),
    });
    if (signal.aborted) pull.stop();
    for await (const message of pull) within(originIn(message.headers), () => take(message));
  }

  async function pullUntilStopped(): Promise<void> {
    while (!signal.aborted) {
      if (held.size >= capacity) await new Promise<void>((resolve) => (freed = resolve));
      else {
        await persist(trying, () =>
          pullOnce().catch(async (error: unknown) => {
            await open();
            throw error;
          }),
        );
      }
    }
  }

  const pulling = pullUntilStopped().catch((err: unknown) => {
    if (!signal.aborted) log.logger.error({ err, durable }, 'Stopped reading');
  });

  return {
    async stop() {
      stopping.abort();
      stopListening();
      pull?.stop();
      await pulling;
      await Promise.all(held);
    },
  };
}
