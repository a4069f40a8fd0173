import type { Graph, Writes } from '@bloom/contracts';

type Reducer = Graph['channels'][string]['reducer'];

const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

const reducers: Record<Reducer, { empty: unknown; reduce(old: unknown, next: unknown): unknown }> =
  {
    replace: { empty: null, reduce: (_, next) => next },
    append: { empty: [], reduce: (old, next) => [...asList(old), ...asList(next)] },
    merge: { empty: {}, reduce: (old, next) => ({ ...(old as object), ...(next as object) }) },
    add: { empty: 0, reduce: (old, next) => Number(old) + Number(next) },
  };

const kindOf = (value: unknown) =>
  Array.isArray(value) ? 'a list' : typeof value === 'object' ? 'an object' : `a ${typeof value}`;

export function initialProblem({ reducer, initial }: Graph['channels'][string]): string | null {
  const { empty } = reducers[reducer];
  const fits = reducer === 'replace' || kindOf(initial ?? empty) === kindOf(empty);
  return fits ? null : `"${reducer}" must start from ${kindOf(empty)}`;
}

export function initialChannels(graph: Graph): Writes {
  return Object.fromEntries(
    Object.entries(graph.channels).map(([name, { initial, reducer }]) => [
      name,
      initial ?? reducers[reducer].empty,
    ]),
  );
}

/** A write to a channel that the graph does not have is passed over. */
export function write(graph: Graph, channels: Writes, writes: Writes): Writes {
  const next = { ...channels };
  for (const [name, { reducer }] of Object.entries(graph.channels)) {
    if (Object.hasOwn(writes, name))
      next[name] = reducers[reducer].reduce(next[name], writes[name]);
  }
  return next;
}
