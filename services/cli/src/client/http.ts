import { Problem, type Route } from '@bloom/contracts';
import createClient from 'openapi-fetch';
import { CliError, EXIT } from '../terminal/errors.ts';
import { send, type Transport } from './transport.ts';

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

export interface Exchange extends Omit<Transport, 'socketPath'> {
  method: Route['method'];
  /** As in the table of routes: `/api/projects/:id`. */
  path: string;
  params?: { path?: object; query?: object };
  headers?: Record<string, string | undefined>;
  body?: unknown;
}

/** `Client` has each route's own types, from its Zod schemas. */
interface AnyOperation {
  parameters: NonNullable<Exchange['params']>;
  requestBody?: { content: { 'application/json': unknown } };
  responses: { default: { content: { 'application/json': unknown } } };
}
type AnyPaths = Record<string, Record<Lowercase<Route['method']>, AnyOperation>>;

/** One request. It throws unless the answer is a success, whose body is then still to be read. */
export async function exchange(to: Endpoint, what: Exchange): Promise<Response> {
  const { method, path, signal, silenceMs, ...parts } = what;
  const { origin, pathname } = new URL(to.url);
  const api = createClient<AnyPaths>({
    baseUrl: origin + pathname.replace(/\/+$/, ''),
    headers: { authorization: to.token ? `Bearer ${to.token}` : undefined },
    fetch: (request) => send(request, { socketPath: to.socketPath, silenceMs, signal }),
  });
  const { error, response } = await api[method](path.replace(/:(\w+)/g, '{$1}'), {
    ...parts,
    parseAs: 'stream',
  });
  if (response.ok) return response;

  const { status, headers } = response;
  const isProblem = headers.get('content-type')?.includes('problem+json');
  const detail = isProblem ? Problem.parse(error).detail : notBloom(to, status);
  throw new ApiError(status, isProblem && status === 401 && !to.token ? noToken(to) : detail);
}

/** The server's own advice is about headers, which no user of a command writes. */
const noToken = ({ url }: Endpoint) =>
  `${url} wants a token. Make one on its dashboard's Account page, and set BLOOM_TOKEN to it.`;

const notBloom = ({ url }: Endpoint, status: number) =>
  `${url} answered ${status}, and not as Bloom does. Is that Bloom's address?`;

export async function readJson(from: Endpoint, response: Response): Promise<unknown> {
  const said = await response.text();
  try {
    return JSON.parse(said);
  } catch (cause) {
    throw new CliError(notBloom(from, response.status), EXIT.failed, { cause });
  }
}
