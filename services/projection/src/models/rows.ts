import { type Database, keyOf, type ResourceTable } from '../database/schema.ts';

/** Well within the parameters that one statement may have. */
const ROWS_PER_STATEMENT = 1000;

export interface Row {
  project: string;
  id: string;
  place: number;
  status: string | null;
  view: string;
}

export const rowOf = (project: string, id: string, place: number, view: object): Row => ({
  project,
  id: keyOf(id),
  place,
  status: 'status' in view ? String(view.status) : null,
  view: JSON.stringify(view),
});

export function* inChunks<T>(rows: readonly T[], size = ROWS_PER_STATEMENT): Generator<T[]> {
  for (let at = 0; at < rows.length; at += size) yield rows.slice(at, at + size);
}

export async function loadRows(db: Database, table: ResourceTable, project: string, id?: string) {
  let query = db.selectFrom(table).selectAll().where('project', '=', project);
  if (id !== undefined) query = query.where('id', '=', keyOf(id));
  return (await query.execute()).map((row): Row => ({ ...row, place: Number(row.place) }));
}

export async function saveRows(db: Database, table: ResourceTable, rows: readonly Row[]) {
  for (const chunk of inChunks(rows)) {
    await db
      .insertInto(table)
      .values(chunk)
      .onConflict((conflict) =>
        conflict.columns(['project', 'id']).doUpdateSet((eb) => ({
          place: eb.ref('excluded.place'),
          status: eb.ref('excluded.status'),
          view: eb.ref('excluded.view'),
        })),
      )
      .execute();
  }
}

export async function removeRows(db: Database, table: ResourceTable, rows: readonly Row[]) {
  for (const { project, id } of rows) {
    await db.deleteFrom(table).where('project', '=', project).where('id', '=', id).execute();
  }
}
