import { sql } from 'kysely';
import type { Database } from '../database/schema.ts';

export interface LogEnd {
  position: number;
  created: string;
}

/** How far the tables go, in which log, and under which rules. */
export interface Checkpoint {
  log: string;
  rules: string;
  position: number;
}

export const TAKEN_OVER = 'Another version of Bloom has taken over the database.';

export const fits = (checkpoint: Checkpoint | undefined, end: LogEnd, rules: string) =>
  checkpoint?.log === end.created &&
  checkpoint.rules === rules &&
  checkpoint.position <= end.position;

export async function readCheckpoint(db: Database): Promise<Checkpoint | undefined> {
  const row = await db.selectFrom('checkpoint').selectAll().executeTakeFirst();
  return row && { ...row, position: Number(row.position) };
}

/** Keeps every other writer out until the transaction ends. Readers are not held up. */
export async function lockCheckpoint(db: Database): Promise<Checkpoint | undefined> {
  // The table and not its row, as there may be no row yet.
  await sql`lock table checkpoint in exclusive mode`.execute(db);
  return readCheckpoint(db);
}

export async function replaceCheckpoint(db: Database, checkpoint: Checkpoint): Promise<void> {
  await db.deleteFrom('checkpoint').execute();
  await db.insertInto('checkpoint').values(checkpoint).execute();
}
