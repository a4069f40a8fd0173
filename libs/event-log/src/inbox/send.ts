import { type Envelope, Refusal, shortageBehind, token } from '@bloom/contracts';
import { currentOrigin } from '@bloom/telemetry';
import { z } from 'zod';
import { pack } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { originHeaders } from '../observing/headers.ts';
import { subjects } from '../topology.ts';

export const REPLY_HEADER = 'Bloom-Reply-To';
const ASK_AGAIN_MS = 3000;

export const Outcome = z.union([
  z.object({ position: z.int() }),
  z.object({ refusal: Refusal }),
  z.object({ error: z.string() }),
]);
/** `position` includes the command's events, if it had any. `error` means a dead letter. */
export type Outcome = z.infer<typeof Outcome>;

/** Resolves once the command is stored. It takes effect once, however often it is sent. */
export async function send(log: EventLog, envelope: Envelope): Promise<void> {
  const { aggregate, key } = envelope;
  await log.streams.publish(subjects.inbox(aggregate), await pack(log, aggregate, envelope), {
    headers: originHeaders(),
    msgID: token(`${aggregate} ${key}`, 32),
  });
}

/** The command may yet take effect. Asking again with its key gives the outcome. */
export class UndecidedError extends Error {
  override readonly name = 'UndecidedError';
}

/**
 * Sends a command and waits for its outcome, which is the same whenever its key is sent again. A
 * full store ends the wait: with the server's own error, if the command was never stored.
 */
export async function request(
  log: EventLog,
  envelope: Envelope,
  timeoutMs = 30_000,
): Promise<Outcome> {
  const { aggregate } = envelope;
  const origin = currentOrigin();
  const payload = await pack(log, aggregate, envelope);
  const replyTo = log.inbox();
  const replies = log.nats.subscribe(replyTo, { max: 1, timeout: timeoutMs });

  let asked = 0;
  let full: { error: unknown; first: boolean } | undefined;
  // No message id, because a publish that the server drops as a repeat would get no reply.
  const ask = () => {
    const first = ++asked === 1;
    const reply = originHeaders(origin);
    reply.set(REPLY_HEADER, replyTo);
    log.streams
      .publish(subjects.inbox(aggregate), payload, { headers: reply })
      .catch((err: unknown) => {
        if (!shortageBehind(err))
          return log.logger.warn({ err, aggregate }, 'Could not store a command');
        full = { error: err, first };
        replies.unsubscribe();
      });
  };
  // A reply is lost if the orchestrator or the server dies at the wrong moment.
  const asking = setInterval(ask, ASK_AGAIN_MS);
  const stopListening = log.onReconnect(ask);
  let cause: unknown;
  try {
    ask();
    for await (const reply of replies) return Outcome.parse(reply.json());
  } catch (error) {
    cause = error;
  } finally {
    clearInterval(asking);
    stopListening();
    replies.unsubscribe();
  }
  if (full?.first) throw full.error;
  throw new UndecidedError('The orchestrator did not answer in time.', {
    cause: full?.error ?? cause,
  });
}
