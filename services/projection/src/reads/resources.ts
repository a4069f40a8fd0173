import type { Caller } from '@bloom/access';
import { HttpProblem } from '@bloom/http';
import { sql } from 'kysely';
import { type Database, keyOf, type ResourceTable } from '../database/schema.ts';
import { mayReadProject } from './visibility.ts';

export interface Listing {
  project?: string;
  status?: string;
  /** Leaves out the rows of archived projects. */
  unarchived?: boolean;
  cursor?: string;
  limit: number;
}

/** What one caller can read. Answers are JSON text, as it is stored. */
export class Resources {
  constructor(
    private readonly db: Database,
    private readonly caller: Caller,
  ) {}

  async one(table: ResourceTable, project: string, id: string): Promise<string> {
    const row = await this.#rows(table, project).where('id', '=', keyOf(id)).executeTakeFirst();
    if (row) return row.view;
    throw new HttpProblem(404, `There is no ${table.slice(0, -1)} ${JSON.stringify(id)}.`);
  }

  /** Rows for projection's own use, parsed: all of a table, or those with these ids. */
  async find<View>(table: ResourceTable, project?: string, ids?: readonly string[]) {
    let query = this.#rows(table, project).select(['project', 'id']).orderBy('place');
    if (ids) query = query.where('id', '=', sql<string>`any(${ids.map(keyOf)}::text[])`);
    const rows = await query.execute();
    return rows.map((row) => ({ ...row, view: JSON.parse(row.view) as View }));
  }

  /** A cursor is the last place served, so rows that arrive meanwhile shift no later page. */
  async page(table: ResourceTable, listing: Listing): Promise<string> {
    const { project, status, unarchived, cursor, limit } = listing;
    let query = this.#rows(table, project);
    if (status) query = query.where('status', '=', keyOf(status));
    if (unarchived) {
      const archived = this.db.selectFrom('projects').select('id').where('status', '=', 'archived');
      query = query.where('project', 'not in', archived);
    }
    if (cursor) query = query.where('place', '>', placeAt(cursor));
    const rows = await query
      .orderBy('place')
      .limit(limit + 1)
      .execute();
    const items = rows.slice(0, limit).map((row) => row.view);
    const next = rows.length > limit ? String(rows[limit - 1]?.place) : null;
    return `{"items":[${items.join(',')}],"next":${JSON.stringify(next)}}`;
  }

  #rows(table: ResourceTable, project?: string) {
    const rows = this.db
      .selectFrom(table)
      .select(['place', 'view'])
      .where(mayReadProject(this.caller, table, project));
    return project === undefined ? rows : rows.where('project', '=', keyOf(project));
  }
}

export function placeAt(cursor: string): number {
  if (/^\d{1,16}$/.test(cursor)) return Number(cursor);
  throw new HttpProblem(400, 'cursor: Pass the `next` of the page before, unchanged.');
}
