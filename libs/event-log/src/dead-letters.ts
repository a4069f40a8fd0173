import type { Envelope, Failure } from '@bloom/contracts';
import type { JsMsg } from '@nats-io/jetstream';
import { headers } from '@nats-io/transport-node';
import { packBytes } from './blobs.ts';
import type { EventLog } from './connection.ts';
import { send } from './inbox/send.ts';
import { messageOf } from './persist.ts';
import { subjects } from './topology.ts';

export const LETTER_HEADERS = { subject: 'Bloom-Subject', cause: 'Bloom-Cause' };

type Unhandled = Pick<JsMsg, 'subject' | 'seq' | 'data'> & { info: { stream: string } };

/**
 * Keeps a message that could not be handled, as it came, with where it came from and why. `event` is
 * the one at fault in a commit.
 */
export async function deadLetter(
  log: EventLog,
  message: Unhandled,
  err: unknown,
  event?: number,
): Promise<void> {
  const { stream } = message.info;
  log.logger.error({ err, subject: message.subject }, `Dead letter from ${stream}`);
  const about = headers();
  about.set(LETTER_HEADERS.subject, message.subject);
  about.set(
    LETTER_HEADERS.cause,
    encodeURIComponent(Buffer.from(messageOf(err).slice(0, 2000)).toString()),
  );
  await log.streams.publish(subjects.dead(stream), await packBytes(log, 'dead', message.data), {
    headers: about,
    msgID: [stream, message.seq, ...(event === undefined ? [] : [event])].join('.'),
  });
}

/** Tells an aggregate that a dead letter was its job's, or it would wait for that job for ever. */
export function failJob(
  log: EventLog,
  { aggregate, actor, causedBy }: Pick<Envelope, 'aggregate' | 'actor' | 'causedBy'>,
  job: string,
  failure: Failure,
): Promise<void> {
  const command = { type: 'ReportFailure', data: { job, failure } } as const;
  return send(log, { key: `${job}:dead`, aggregate, actor, causedBy, command });
}

export async function countDeadLetters(log: EventLog): Promise<number> {
  return (await log.manager.streams.info('DEAD')).state.messages;
}
