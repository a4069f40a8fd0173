import createClient from 'openapi-fetch';
import type { paths } from './openapi.d.ts';
import { pause } from './stream.ts';

/** The pauses between tries of a write, together long enough for Bloom to restart. */
const RETRIES_MS = [500, 1000, 2000, 4000, 4000, 4000];
const AWAY = [502, 503, 504];

/** What is wrong with one field of a request, which is named as in `settings.maxAgents`. */
export interface Fault {
  field: string;
  message: string;
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly faults: Fault[] = [],
  ) {
    super(message);
  }
}

let position = 0;
let csrfToken = '';

/** Every later read includes this position, on whichever replica it lands. */
export const notePosition = (seen: number) => void (position = Math.max(position, seen));
export const noteCsrfToken = (token: string) => void (csrfToken = token);

function read(request: Request): Promise<Response> {
  const url = new URL(request.url);
  if (position > 0) url.searchParams.set('after', String(position));
  return fetch(url, { signal: request.signal });
}

/** Not `randomUUID`, which a page served over plain HTTP lacks. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** One key for every try, so a write whose answer was lost takes effect once. */
async function write(request: Request): Promise<Response> {
  if (!request.headers.has('idempotency-key')) request.headers.set('idempotency-key', newKey());
  request.headers.set('x-csrf-token', csrfToken);
  for (const ms of RETRIES_MS) {
    const response = await fetch(request.clone()).catch(() => null);
    if (response && !AWAY.includes(response.status)) return response;
    await pause(ms);
  }
  return fetch(request);
}

export const api = createClient<paths>({
  fetch: (request) =>
    (request.method === 'GET' ? read : write)(request).catch((cause: unknown) => {
      throw new Error('Bloom does not answer. Is it running?', { cause });
    }),
});

/** A route's path parameters. */
export const at = <Path>(path: Path) => ({ params: { path } });

interface Outcome<T> {
  data?: T;
  error?: { detail: string; faults?: Fault[] };
  response: Response;
}

/** What a call answered, or else its problem, thrown. */
export async function result<T extends object>(call: Promise<Outcome<T>>): Promise<T> {
  const { data, error, response } = await call;
  if (data === undefined) {
    throw new ApiError(
      response.status,
      error?.detail ?? `Bloom answered ${response.status}.`,
      error?.faults,
    );
  }
  if ('position' in data && typeof data.position === 'number') notePosition(data.position);
  return data;
}

/** What is gone already counts as removed: another tab did it, or a try whose answer was lost. */
export async function removal(call: Promise<Outcome<object>>): Promise<void> {
  if ((await call).response.status !== 404) await result(call);
}
