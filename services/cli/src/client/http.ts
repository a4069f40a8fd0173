import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { Problem } from '@bloom/contracts';
import { agentFor } from '@bloom/network';
import { CliError, EXIT } from '../terminal/errors.ts';

export interface Endpoint {
  url: string;
  token?: string;
  /** Reach `url` through this socket. */
  socketPath?: string;
}

/** Bloom answered, and the answer is no. */
export class ApiError extends CliError {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail, [400, 413, 422].includes(status) ? EXIT.usage : EXIT.failed);
  }
}

export class UnreachableError extends CliError {}

/** Trouble that passes: a lost connection, or a Bloom that is starting or stopping. */
export function isPassing(error: unknown): error is Error {
  if (error instanceof ApiError) return [502, 503, 504].includes(error.status);
  const { code = '' } = error as NodeJS.ErrnoException;
  return /^(ECONN\w+|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|EAI_AGAIN)$/.test(code);
}

export interface Exchange {
  method: string;
  path: string;
  headers?: Record<string, string>;
  body?: unknown;
  signal?: AbortSignal;
  /** Gives the connection up after this long without a byte. */
  silenceMs?: number;
}

/** One request. `node:http` loads in a fraction of the time that `fetch` takes. */
export async function exchange(to: Endpoint, what: Exchange): Promise<IncomingMessage> {
  const url = new URL(to.url.replace(/\/+$/, '') + what.path);
  const { request } = await (url.protocol === 'https:'
    ? import('node:https')
    : import('node:http'));
  const agent = to.socketPath ? undefined : await agentFor(url);
  const body = what.body === undefined ? undefined : JSON.stringify(what.body);
  const headers = {
    ...what.headers,
    ...(to.token && { authorization: `Bearer ${to.token}` }),
    ...(body && { 'content-type': 'application/json' }),
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const { method, signal, silenceMs: timeout = 0 } = what;
    const options = { method, headers, agent, signal, timeout, socketPath: to.socketPath };
    const sent = request(url, options, resolve).on('error', reject);
    sent.on('timeout', () => {
      sent.destroy(Object.assign(new Error('it gave no answer'), { code: 'ETIMEDOUT' }));
    });
    sent.end(body);
  });
  const status = response.statusCode ?? 0;
  if (status < 300) return response;

  const said = await text(response);
  const isProblem = response.headers['content-type']?.includes('problem+json');
  const detail = isProblem ? Problem.parse(JSON.parse(said)).detail : notBloom(to, status);
  throw new ApiError(status, isProblem && status === 401 && !to.token ? noToken(to) : detail);
}

/** The server's own advice is about headers, which no user of a command writes. */
const noToken = ({ url }: Endpoint) =>
  `${url} wants a token. Make one on its dashboard's Account page, and set BLOOM_TOKEN to it.`;

const notBloom = ({ url }: Endpoint, status?: number) =>
  `${url} answered ${status}, and not as Bloom does. Is that Bloom's address?`;

export async function readJson(from: Endpoint, response: IncomingMessage): Promise<unknown> {
  const said = await text(response);
  try {
    return JSON.parse(said);
  } catch (cause) {
    throw new CliError(notBloom(from, response.statusCode), EXIT.failed, { cause });
  }
}
