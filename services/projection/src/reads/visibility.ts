import type { Caller } from '@bloom/access';
import { aggregates } from '@bloom/contracts';
import { type Expression, sql, type SqlBool } from 'kysely';
import { type Database, keyOf, type ResourceTable } from '../database/schema.ts';

/**
 * The one rule for what a caller may read. Every query of the read API includes it. A column in
 * `aggregate` must name its table, or it would be taken for one of `readers`.
 */
export function mayRead(caller: Caller, aggregate: Expression<string>): Expression<SqlBool> {
  if (caller.kind === 'agent') return sql`${aggregate} = ${aggregates.project(caller.project)}`;
  const person = keyOf(caller.id);
  return sql`exists (select from readers where person = ${person} and readers.aggregate = ${aggregate})`;
}

/**
 * As `mayRead`, for the rows of a project's table. Given the one `project` that is wanted, the
 * database looks that up, and does not list all that the caller may read.
 */
export function mayReadProject(caller: Caller, table: ResourceTable, project?: string) {
  const id = project === undefined ? sql.ref(`${table}.project`) : sql`${keyOf(project)}::text`;
  return mayRead(caller, sql`(${aggregates.project('')}::text || ${id})`);
}

/** The ids of the projects that a person may read. */
export async function projectsReadBy(db: Database, person: string): Promise<Set<string>> {
  const prefix = aggregates.project('');
  const rows = await db
    .selectFrom('readers')
    .select('aggregate')
    .where('person', '=', keyOf(person))
    .where('aggregate', 'like', `${prefix}%`)
    .execute();
  return new Set(rows.map(({ aggregate }) => aggregate.slice(prefix.length)));
}
