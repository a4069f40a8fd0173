import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import {
  Failure,
  type HostInput,
  type HostRequest,
  hostRequests,
  type HostResult,
  JobFailure,
  Refusal,
  RefusalError,
} from '@bloom/contracts';
import { originIn, traced } from '@bloom/telemetry';
import { headers, type Msg, RequestError, TimeoutError } from '@nats-io/transport-node';
import { z } from 'zod';
import type { EventLog } from './connection.ts';
import { NotYetError } from './jobs/waiting.ts';
import { originHeaders } from './observing/headers.ts';
import { decodeMessage, encodeMessage } from './large-messages.ts';
import { persist, reasonFor } from './persist.ts';
import type { Running } from './service.ts';
import { ANY_HOST, subjects } from './topology.ts';

const Reply = z.union([
  z.object({ error: z.string(), failure: Failure.optional() }),
  z.object({ refusal: Refusal }),
  z.object({ result: z.unknown() }),
]);

/** A request's header with its id, and the header by which its sender asks whether it is still in hand. */
const REQUEST_ID = 'Bloom-Request';
const ASKING_AFTER = 'Bloom-Asking-After';
const UNKNOWN = 'unknown';
const ASK_AFTER_MS = 3000;

export type HostHandlers = {
  [R in HostRequest]?: (input: HostInput<R>) => Promise<HostResult<R>>;
};

/** Answers requests addressed to this host, or to any. */
export async function serveHost(
  log: EventLog,
  host: string,
  handlers: HostHandlers,
): Promise<Running> {
  const answering = new Map<string, Promise<unknown>>();

  async function answer(request: HostRequest, message: Msg): Promise<z.infer<typeof Reply>> {
    const handle = handlers[request] as (input: unknown) => Promise<unknown>;
    try {
      const input = hostRequests[request].input.parse(await decodeMessage(log, message));
      const span = { kind: 'server', from: originIn(message.headers), onlyAsChild: true } as const;
      return { result: await traced(`answer ${request}`, span, () => handle(input)) };
    } catch (error) {
      if (error instanceof RefusalError) {
        return { refusal: { code: error.code, message: error.message } };
      }
      const failure = error instanceof JobFailure ? error.failure : undefined;
      return { error: reasonFor(error), failure };
    }
  }

  const subscriptions = (Object.keys(handlers) as HostRequest[]).flatMap((request) =>
    [...new Set([host, ANY_HOST])].map((name) =>
      log.nats.subscribe(subjects.host(name, request), {
        queue: 'hosts',
        callback(error, message) {
          if (error) return log.logger.error({ err: error, request }, 'Cannot take requests');
          const earlier = message.headers?.get(ASKING_AFTER);
          if (earlier) return void message.respond(answering.has(earlier) ? '' : UNKNOWN);

          const id = message.headers?.get(REQUEST_ID) || randomUUID();
          const reply = answer(request, message)
            .then((value) => message.respond(encodeMessage(log, value)))
            .catch((err: unknown) => log.logger.warn({ err, request }, 'Could not answer'))
            .finally(() => answering.delete(id));
          answering.set(id, reply);
        },
      }),
    ),
  );
  await persist({ logger: log.logger, doing: 'subscribe to requests' }, () => log.nats.flush());

  return {
    async stop() {
      for (const subscription of subscriptions) subscription.unsubscribe();
      await Promise.all(answering.values());
    },
  };
}

/**
 * Asks a host, or `ANY_HOST`. Throws a handler's failure or refusal, and a `NotYetError` if nobody is
 * there, so that a job waits.
 */
export async function askHost<R extends HostRequest>(
  log: EventLog,
  host: string,
  request: R,
  input: HostInput<R>,
  timeoutMs = 30_000,
): Promise<HostResult<R>> {
  const [subject, id, carried] = [subjects.host(host, request), randomUUID(), originHeaders()];
  carried.set(REQUEST_ID, id);
  const asking = log.nats.request(subject, encodeMessage(log, input), {
    headers: carried,
    timeout: timeoutMs,
  });
  const over = new AbortController();
  // Of several hosts, another than the one that has the request would say that it knows nothing.
  const watching = host === ANY_HOST ? [] : [failOnceLost(log, { subject, id }, over.signal)];
  const message = await Promise.race([asking, ...watching])
    .catch((cause: unknown) => {
      if (!isUnheard(cause)) throw cause;
      const reason = `Waiting for the services of host ${host}: none is there to answer ${request}.`;
      throw new NotYetError(reason, { cause });
    })
    .finally(() => over.abort());
  const reply = Reply.parse(await decodeMessage(log, message));
  if ('refusal' in reply) throw new RefusalError(reply.refusal.code, reply.refusal.message);
  if ('error' in reply)
    throw reply.failure ? new JobFailure(reply.failure) : new Error(reply.error);
  return hostRequests[request].result.parse(reply.result) as HostResult<R>;
}

const isUnheard = (error: unknown) => error instanceof RequestError && error.isNoResponders();

/** A request may rightly take minutes. If its service dies meanwhile, this ends the wait as a timeout. */
async function failOnceLost(
  log: EventLog,
  { subject, id }: { subject: string; id: string },
  signal: AbortSignal,
): Promise<never> {
  const asked = headers();
  asked.set(ASKING_AFTER, id);
  for (;;) {
    await delay(ASK_AFTER_MS, undefined, { signal });
    const isLost = await log.nats
      .request(subject, '', { headers: asked, timeout: ASK_AFTER_MS })
      .then((reply) => reply.string() === UNKNOWN, isUnheard);
    if (isLost) throw new TimeoutError();
  }
}
