import type { JsMsg } from '@nats-io/jetstream';
import { headers } from '@nats-io/transport-node';
import type { EventLog } from './connection.ts';
import { messageOf } from './persist.ts';
import { subjects } from './topology.ts';

/** Keeps a message that could not be handled, as it came, with where it came from and why. */
export async function deadLetter(log: EventLog, message: JsMsg, err: unknown): Promise<void> {
  const { stream } = message.info;
  log.logger.error({ err, subject: message.subject }, `Dead letter from ${stream}`);
  const about = headers();
  about.set('Bloom-Subject', message.subject);
  about.set(
    'Bloom-Cause',
    encodeURIComponent(Buffer.from(messageOf(err).slice(0, 2000)).toString()),
  );
  await log.streams.publish(subjects.dead(stream), message.data, {
    headers: about,
    msgID: `${stream}.${message.seq}`,
  });
}

export async function countDeadLetters(log: EventLog): Promise<number> {
  return (await log.manager.streams.info('DEAD')).state.messages;
}
