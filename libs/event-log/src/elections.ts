import { setTimeout as delay } from 'node:timers/promises';
import {
  type Msg,
  type NatsConnection,
  type Payload,
  RequestError,
  type RequestOptions,
  TimeoutError,
} from '@nats-io/transport-node';

// When a cluster's server dies, each stream that it led has no leader for some seconds. Requests
// then find nobody, are told to come back, or go unanswered.

const ELECTION_MS = 20_000;
const RETRY_MS = 200;

const READ = /^\$JS\.API\.(INFO|STREAM\.(INFO|NAMES|MSG\.GET)|CONSUMER\.(INFO|LIST))\b/;
const UNAVAILABLE = /"err_code":10008\b/;
const CONFLICT = /"err_code":(10071|10164)\b/;

const says = (error: RegExp, { data }: Msg) =>
  data.length < 1024 && error.test(Buffer.from(data).toString());

const isConditional = ({ headers }: RequestOptions) =>
  Boolean(headers?.has('Nats-Expected-Last-Subject-Sequence'));

/** Whether it does no harm to send again what may have been carried out. */
const isRepeatable = (subject: string, options: RequestOptions) =>
  READ.test(subject) ||
  subject.startsWith('$KV.') ||
  isConditional(options) ||
  Boolean(options.headers?.has('Nats-Msg-Id'));

async function request(
  nats: NatsConnection,
  subject: string,
  payload: Payload | undefined,
  options: RequestOptions,
): Promise<Msg> {
  const deadline = Date.now() + ELECTION_MS;
  let unanswered: TimeoutError | undefined;
  for (; ; await delay(RETRY_MS)) {
    let reply: Msg;
    try {
      reply = await nats.request(subject, payload, options);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      if (error instanceof RequestError && error.isNoResponders()) continue;
      if (!(error instanceof TimeoutError && isRepeatable(subject, options))) throw error;
      unanswered = error;
      // With no server to talk to, this is an outage, and the caller knows what to do about that.
      await nats.rtt().catch(() => Promise.reject(error));
      continue;
    }
    // The writer that came first may have been our own unanswered try, so the outcome is unknown.
    if (unanswered && says(CONFLICT, reply)) throw unanswered;
    if (!says(UNAVAILABLE, reply) || Date.now() > deadline) return reply;
  }
}

/** The connection for JetStream's clients: their requests wait for a new leader. */
export function throughElections(nats: NatsConnection): NatsConnection {
  const patient: NatsConnection['request'] = (subject, payload, options = { timeout: 5000 }) =>
    request(nats, subject, payload, options);
  return new Proxy(nats, {
    get: (target, name): unknown => (name === 'request' ? patient : Reflect.get(target, name)),
  });
}
