import type { ColumnType, Kysely } from 'kysely';

/** `pg` reads a bigint as a string and PGlite as a number, so pass it through `Number`. */
type BigInteger = ColumnType<string | number, number, number>;

/**
 * `view` is the resource as the API serves it, as JSON in a text column: `jsonb` refuses NUL and
 * lone surrogates, which JSON text merely escapes. `place` orders a list, and is its cursor.
 */
interface Resource {
  project: string;
  id: string;
  place: BigInteger;
  /** What a list can be narrowed by. For a landing it is the task. */
  status: string | null;
  view: string;
}

export const RESOURCE_TABLES = [
  'projects',
  'tasks',
  'costs',
  'workflows',
  'questions',
  'messages',
  'drafts',
  'settings',
  'repos',
  'prds',
  'decisions',
  // Always empty. Dropping it would stop the last release's replicas before an upgrade's swap.
  'graphs',
  'landings',
  'marks',
  'workspaces',
  'reports',
] as const;
export type ResourceTable = (typeof RESOURCE_TABLES)[number];

export interface Schema extends Record<ResourceTable, Resource> {
  events: { place: BigInteger; aggregate: string; view: string };
  /** Who may read what an aggregate did, and through which project. */
  readers: { person: string; aggregate: string; project: string };
  /** One row: how far the other tables go, in which log, and under which rules. */
  checkpoint: { log: string; rules: string; position: BigInteger };
}

export type Database = Kysely<Schema>;

export const READ_MODELS = [...RESOURCE_TABLES, 'events', 'readers'] as const;

/** Any text as a key that PostgreSQL takes. Ordinary text stays as it is. */
export const keyOf = (text: string) => JSON.stringify(text).slice(1, -1);

/** More than a commit can hold. */
const EVENTS_PER_COMMIT = 2 ** 20;

/** An event's place among all events. With no `index`, the place just past its whole commit. */
export const placeOf = (position: number, index = EVENTS_PER_COMMIT - 1) =>
  position * EVENTS_PER_COMMIT + index;

export const positionOf = (place: number) => Math.floor(place / EVENTS_PER_COMMIT);
