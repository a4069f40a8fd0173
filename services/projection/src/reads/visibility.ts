import type { Caller } from '@bloom/access';
import { aggregates } from '@bloom/contracts';
import { type Expression, sql, type SqlBool } from 'kysely';
import { keyOf } from '../database/schema.ts';

/** The one rule for what a caller may read. Every query of the read API includes it. */
export function mayRead(caller: Caller, aggregate: Expression<string>): Expression<SqlBool> {
  if (caller.kind === 'agent') return sql`${aggregate} = ${aggregates.project(caller.project)}`;
  return sql`${aggregate} in (select aggregate from readers where person = ${keyOf(caller.id)})`;
}

/** As `mayRead`, for a table with a `project` column. */
export const mayReadProject = (caller: Caller) =>
  mayRead(caller, sql`(${aggregates.project('')}::text || project)`);
