import { Agent, type IncomingMessage, request as send } from 'node:http';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { type Caller, VOUCHER_ACCEPTED, vouchFor } from '@bloom/access';
import { Problem } from '@bloom/contracts';
import type { EventLog } from '@bloom/event-log';
import { hangUpSignal, HttpProblem } from '@bloom/http';
import { currentOrigin, headersOf } from '@bloom/telemetry';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { Projections } from './projections.ts';

/** Long enough for projection to restart. */
const PATIENCE_MS = 15_000;
const RETRY_MS = 100;
/** A machine that is gone refuses nothing; it only stays silent. */
const CONNECT_MS = 3000;

const PASSED_HEADERS = [
  'content-type',
  'content-length',
  'content-encoding',
  'content-disposition',
  'content-security-policy',
  'x-content-type-options',
  'retry-after',
];

interface Question {
  path: string;
  method?: string;
  lastEventId?: string | string[];
  encodings?: string;
  signal?: AbortSignal;
}

/** The way to the projection service, wherever its replicas listen now. */
export class Projection {
  readonly #agent = new Agent({ keepAlive: true });
  readonly #replicas: Projections;
  readonly #streams = new Set<IncomingMessage>();
  #draining = false;

  constructor(log: EventLog) {
    this.#replicas = new Projections(log);
  }

  /** Pipes projection's answer to the caller, so a slow reader slows the source. */
  async passOn(
    caller: Caller,
    request: FastifyRequest,
    reply: FastifyReply,
    /** A `lasting` answer may be kept for as long as projection says. */
    { path = request.url, lasting = false } = {},
  ): Promise<void> {
    const { 'last-event-id': lastEventId, 'accept-encoding': encodings } = request.headers;
    const question = { method: request.method, path, lastEventId, encodings };
    const answer = await this.#ask(caller, { ...question, signal: hangUpSignal(reply) });
    const response = reply.hijack().raw;
    for (const name of PASSED_HEADERS) {
      if (answer.headers[name]) response.setHeader(name, answer.headers[name]);
    }
    // The second header keeps nginx from holding a stream's events back.
    response.writeHead(answer.statusCode ?? 502, {
      'cache-control': (lasting && answer.headers['cache-control']) || 'no-store',
      'x-accel-buffering': 'no',
    });
    if (answer.headers['content-type']?.startsWith('text/event-stream')) {
      this.#streams.add(answer);
      if (this.#draining) answer.destroy();
    }
    // Whichever side breaks, the other is cut: there is nobody left to tell.
    await pipeline(answer, response).catch(() => undefined);
    this.#streams.delete(answer);
  }

  /** Gives what the caller would read at `path`, or throws their problem. */
  async read<T>(caller: Caller, path: string, schema: z.ZodType<T>): Promise<T> {
    const answer = await this.#ask(caller, { path });
    const body = await json(answer);
    if (answer.statusCode === 200) return schema.parse(body);
    const { status, detail } = Problem.parse(body);
    throw new HttpProblem(status, detail);
  }

  async isReady(caller: Caller): Promise<boolean> {
    const question = { path: '/readyz', signal: AbortSignal.timeout(CONNECT_MS) };
    const answer = await this.#askOnce(caller, question).catch(() => null);
    return answer?.resume().statusCode === 200;
  }

  /** Cuts every stream, which would otherwise keep the server open. Reads under way may finish. */
  drain(): void {
    this.#draining = true;
    for (const stream of this.#streams) stream.destroy();
  }

  close(): void {
    this.#agent.destroy();
  }

  /** Everything that projection serves is safe to ask twice. */
  async #ask(caller: Caller, question: Question): Promise<IncomingMessage> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      try {
        return await this.#askOnce(caller, question);
      } catch (cause) {
        if (this.#draining || question.signal?.aborted) {
          throw new HttpProblem(503, 'The read was cut short. Try again.');
        }
        if (Date.now() > deadline) {
          throw new HttpProblem(503, 'projection does not answer. Is it running?', { cause });
        }
        await delay(RETRY_MS);
      }
    }
  }

  async #askOnce(
    caller: Caller,
    { lastEventId, encodings, ...question }: Question,
  ): Promise<IncomingMessage> {
    const address = await this.#replicas.next();
    if (!address?.secret) throw new Error('No projection runs');
    const headers = {
      ...headersOf({ traceparent: currentOrigin().traceparent }),
      ...vouchFor(caller, address.secret),
      ...(lastEventId && { 'last-event-id': lastEventId }),
      ...(encodings && { 'accept-encoding': encodings }),
    };
    try {
      const answer = await new Promise<IncomingMessage>((resolve, reject) => {
        const sent = send(address.url, { ...question, headers, agent: this.#agent }, resolve);
        sent.on('socket', (socket) => {
          if (!socket.connecting) return;
          const giveUp = () => socket.connecting && sent.destroy(new Error('No connection'));
          setTimeout(giveUp, CONNECT_MS).unref();
        });
        sent.on('error', reject).end();
      });
      if (answer.headers[VOUCHER_ACCEPTED]) return answer;
      answer.destroy();
      throw new Error(`Another server now listens at ${address.url}`);
    } catch (error) {
      if (!question.signal?.aborted) this.#replicas.drop(address);
      throw error;
    }
  }
}
