import type { Caller } from '@bloom/access';
import {
  type Route,
  type RouteName,
  type RouteParams,
  type RouteResponse,
  routes,
} from '@bloom/contracts';
import { type EventLog, logEnd } from '@bloom/event-log';
import type { Projection } from './projection.ts';

interface Reader {
  log: EventLog;
  projection: Projection;
  caller: Caller;
}

export type Params = Partial<RouteParams>;
type Query = Record<string, string | number | undefined>;
type Item<N extends RouteName> = RouteResponse<N> extends { items: (infer T)[] } ? T : never;

/** What a route gives the caller, as of now or of `query.after`. It throws their problem. */
export async function read<N extends RouteName>(
  { log, projection, caller }: Reader,
  name: N,
  params: Params = {},
  query: Query = {},
): Promise<RouteResponse<N>> {
  const route: Route = routes[name];
  const path = route.path.replace(/:(\w+)/g, (_, part: keyof Params) =>
    encodeURIComponent(params[part] ?? ''),
  );
  const after = query.after ?? (await logEnd(log)).position;
  const search = new URLSearchParams();
  for (const [field, value] of Object.entries<Query[string]>({ ...query, after })) {
    if (value !== undefined) search.set(field, String(value));
  }
  const answer = await projection.read(caller, `${path}?${search.toString()}`, route.response);
  return answer as RouteResponse<N>;
}

/** Every page of a list. */
export async function all<N extends RouteName>(reader: Reader, name: N, params: Params = {}) {
  const items: Item<N>[] = [];
  let cursor: string | undefined;
  do {
    const page = await read(reader, name, params, { cursor, limit: 1000 });
    const { items: more, next } = page as { items: Item<N>[]; next: string | null };
    items.push(...more);
    cursor = next ?? undefined;
  } while (cursor !== undefined);
  return items;
}
