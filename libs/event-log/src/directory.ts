import { NoRespondersError } from '@nats-io/transport-node';
import { z } from 'zod';
import type { EventLog } from './connection.ts';
import { persist } from './persist.ts';
import type { Running } from './service.ts';
import { subjects } from './topology.ts';

// Replicas are asked where they listen. Nothing is stored, so a dead one leaves nothing behind.

const Address = z.object({
  url: z.string(),
  secret: z.string().optional(),
  ready: z.boolean(),
  /** Of the rules that a projection folds by. */
  version: z.string().optional(),
});
export type Address = z.infer<typeof Address>;

type Listed = 'ingress' | 'projection';

const ANSWER_MS = 2000;
/** So that the first answer is a ready replica's, if there is one. */
const UNREADY_DELAY_MS = 100;

/** Tells whoever asks where this replica listens, since a port may be picked only as it starts. */
export async function offerAddress(
  log: EventLog,
  service: Listed,
  address: () => Address,
): Promise<Running> {
  const questions = log.nats.subscribe(subjects.directory(service), {
    callback(err, question) {
      if (err) return log.logger.error({ err }, 'Cannot say where this service listens');
      const answer = () => questions.isClosed() || question.respond(JSON.stringify(address()));
      if (address().ready) answer();
      else setTimeout(answer, UNREADY_DELAY_MS);
    },
  });
  await persist({ logger: log.logger, doing: 'offer an address' }, () => log.nats.flush());
  return { stop: () => Promise.resolve(questions.unsubscribe()) };
}

/** Each running replica's address, as it answers. */
export async function* addressesOf(log: EventLog, service: Listed): AsyncGenerator<Address> {
  const subject = subjects.directory(service);
  try {
    for await (const answer of await log.nats.requestMany(subject, '', { maxWait: ANSWER_MS })) {
      yield Address.parse(answer.json());
    }
  } catch (error) {
    if (!(error instanceof NoRespondersError)) throw error;
  }
}

/** The first replica to answer. */
export async function findAddress(log: EventLog, service: Listed): Promise<Address | null> {
  for await (const address of addressesOf(log, service)) return address;
  return null;
}
