import { setTimeout as delay } from 'node:timers/promises';
import { type Route, type RouteName, type Routes, routes } from '@bloom/contracts';
import type { z } from 'zod';
import { tell } from '../terminal/output.ts';
import {
  ApiError,
  type Endpoint,
  type Exchange,
  exchange,
  isPassing,
  readJson,
  UnreachableError,
} from './http.ts';
import { readEvents } from './server-sent-events.ts';

type ParamNames<Path> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParamNames<Tail>
    : Rest
  : never;

/** The path's parameters by name, then `query` and `body`: `{ id, task, body: { text } }`. */
export type Request<N extends RouteName> = Record<ParamNames<Routes[N]['path']>, string> & {
  query?: Routes[N] extends { query: infer Query } ? Partial<z.output<Query>> : never;
  body?: Routes[N] extends { body: infer Body } ? z.input<Body> : never;
  signal?: AbortSignal;
  /** How long to keep trying a Bloom that is away. */
  patienceMs?: number;
};
export type Response<N extends RouteName> = z.output<Routes[N]['response']>;

type ListName = { [N in RouteName]: Response<N> extends { items: unknown } ? N : never }[RouteName];
type Item<N extends RouteName> = Response<N> extends { items: (infer T)[] } ? T : never;
type StreamName = { [N in RouteName]: Routes[N] extends { stream: true } ? N : never }[RouteName];
type FileName = { [N in RouteName]: Routes[N] extends { file: string } ? N : never }[RouteName];

interface Page<T> {
  items: T[];
  next: string | null;
}

interface StreamOptions {
  lastEventId?: string;
  /** Called at each connection. */
  onOpen?: () => void;
  /** Called with each id that the stream could resume from, as where one `from: 'now'` begins. */
  onMark?: (id: string) => void;
}

interface AnyRequest {
  query?: Record<string, unknown>;
  body?: unknown;
  signal?: AbortSignal;
  patienceMs?: number;
}

const CALL_PATIENCE_MS = 30_000;
export const WATCH_PATIENCE_MS = 10 * 60_000;
const SILENCE_MS = 5 * 60_000;
const PAGE = 1000;

/** Bloom's API, typed from its routes. Every read includes what this client has written. */
export class Client {
  /** Where the client says that Bloom is away, and that it is back. */
  notify: (text: string) => void = tell;
  #position = 0;
  #awaySince: number | null = null;
  #saidAway = false;

  /** `locate` is asked at each try, since a restarted Bloom may have another port and token. */
  constructor(
    readonly locate: () => Endpoint,
    /** Reached through `BLOOM_URL`, so perhaps on another machine. */
    readonly remote = false,
  ) {}

  /** The log's position as of the last write, or the last event heard. */
  get position(): number {
    return this.#position;
  }

  /** Makes later reads include the log up to `position`. */
  include(position: number): void {
    this.#position = Math.max(this.#position, position);
  }

  /** A write is tried again under the same key, so it takes effect once. */
  async call<N extends Exclude<RouteName, StreamName>>(
    name: N,
    request: Request<N>,
  ): Promise<Response<N>> {
    return (await this.#send(routes[name], request)) as Response<N>;
  }

  /** The bytes of a route that answers with a file. */
  async download<N extends FileName>(name: N, request: Request<N>): Promise<Buffer> {
    return (await this.#send(routes[name], request)) as Buffer;
  }

  async #send(route: Route, request: AnyRequest): Promise<unknown> {
    const { signal, patienceMs = CALL_PATIENCE_MS, body = {} } = request;
    const write = route.method !== 'GET' && {
      body: route.body && body,
      headers: { 'idempotency-key': crypto.randomUUID() },
    };
    const what = { ...this.#exchangeFor(route, request), ...write };

    for (let inDoubt = false; ;) {
      try {
        const to = this.locate();
        const response = await exchange(to, what);
        const answer = route.file
          ? Buffer.from(await response.arrayBuffer())
          : route.response.parse(await readJson(to, response));
        this.#noteBack();
        if (write) this.include((answer as { position?: number }).position ?? 0);
        return answer;
      } catch (error) {
        // Bloom speaks only of this try when it says that a write was not stored.
        if (write && inDoubt && error instanceof ApiError && error.status === 507) {
          error.message += ' An earlier try got no answer, and may have taken effect.';
        }
        inDoubt ||= (error as NodeJS.ErrnoException).code !== 'ECONNREFUSED';
        await this.#waitOut(error, patienceMs, signal);
      }
    }
  }

  /** Every page of a list. */
  async all<N extends ListName>(name: N, request: Request<N>): Promise<Item<N>[]> {
    const items: Item<N>[] = [];
    let cursor: string | null = null;
    do {
      const query = { limit: PAGE, ...(request as AnyRequest).query, cursor };
      const page = (await this.#send(routes[name], { ...request, query })) as Page<Item<N>>;
      items.push(...page.items);
      cursor = page.next;
    } while (cursor !== null);
    return items;
  }

  /**
   * A stream's items, with no gap and no repeat through restarts. It ends when `signal` aborts or,
   * with `follow: 'false'`, at the present.
   */
  async *stream<N extends StreamName>(
    name: N,
    request: Request<N> & StreamOptions,
  ): AsyncGenerator<Response<N>> {
    const route: Route = routes[name];
    const { signal, query } = request as AnyRequest;
    const follows = query?.follow !== 'false';
    const patienceMs = request.patienceMs ?? (follows ? WATCH_PATIENCE_MS : CALL_PATIENCE_MS);
    let { lastEventId } = request;

    while (!signal?.aborted) {
      try {
        const response = await exchange(this.locate(), {
          ...this.#exchangeFor(route, request),
          headers: { 'last-event-id': lastEventId },
        });
        this.#noteBack();
        request.onOpen?.();
        for await (const { id, data } of readEvents(response)) {
          lastEventId = id ?? lastEventId;
          if (data) yield route.response.parse(JSON.parse(data)) as Response<N>;
          if (id) request.onMark?.(id);
        }
        if (!follows) return;
        await delay(100);
      } catch (error) {
        await this.#waitOut(error, patienceMs, signal).catch((reason: unknown) => {
          if (!signal?.aborted) throw reason;
        });
      }
    }
  }

  /** Follows a stream until `over` settles, and then gives what was written up to that moment. */
  async *streamUntil<N extends StreamName>(
    name: N,
    request: Request<N> & StreamOptions,
    over: Promise<unknown>,
  ): AsyncGenerator<Response<N>> {
    const ending = new AbortController();
    const end = () => ending.abort();
    over.then(end, end);
    let { lastEventId } = request;
    const onMark = (id: string) => (lastEventId = id);
    yield* this.stream(name, { ...request, onMark, signal: ending.signal });
    await over;
    yield* this.stream(name, { ...request, lastEventId, query: { follow: 'false' } });
  }

  /** The id from which a session's stream gives only what is written after this call. */
  async endOfSession(request: Request<'streamSession'>): Promise<string | undefined> {
    let end: string | undefined;
    const onMark = (id: string) => (end = id);
    const query = { from: 'now', follow: 'false' } as const;
    await this.stream('streamSession', { ...request, query, onMark }).next();
    return end;
  }

  #exchangeFor({ method, path, query }: Route, request: AnyRequest): Exchange {
    const after = (query && this.#position) || undefined;
    const params = { path: request, query: { after, ...request.query } };
    return { method, path, params, signal: request.signal, silenceMs: SILENCE_MS };
  }

  /** Returns when it is time to try again, or throws. */
  async #waitOut(error: unknown, patienceMs: number, signal?: AbortSignal): Promise<void> {
    if (signal?.aborted || !isPassing(error)) throw error;
    const awayMs = performance.now() - (this.#awaySince ??= performance.now());
    if (awayMs >= patienceMs) {
      const remedy = this.remote ? 'Check BLOOM_URL.' : '`bloom up --detach` starts it.';
      const reason = error.message || (error as NodeJS.ErrnoException).code;
      const message = `Cannot reach Bloom at ${this.locate().url}: ${reason}. ${remedy}`;
      throw new UnreachableError(message, undefined, { cause: error });
    }
    if (awayMs > 500 && !this.#saidAway) {
      this.#saidAway = true;
      this.notify(`Bloom is not answering at ${this.locate().url}; waiting for it.`);
    }
    await delay(Math.min(50 + awayMs / 2, 1000), undefined, { signal });
  }

  #noteBack(): void {
    if (this.#saidAway) this.notify('Bloom is back.');
    this.#saidAway = false;
    this.#awaySince = null;
  }
}
