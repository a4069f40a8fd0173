import { setTimeout as delay } from 'node:timers/promises';
import { OperationNodeTransformer, type SchemableIdentifierNode, sql } from 'kysely';
import { type Database, READ_MODELS } from './schema.ts';

// A rebuild fills a second set of tables, and swaps it in. All of it is one transaction, so nobody
// else sees that set, and a crash leaves none behind. Each function here is given that transaction.

/** Any number that nothing else locks. */
const REBUILD_LOCK = 7420;
/** Under `deadlock_timeout`, so that it is the swap that gives way and never a read. */
const SWAP_PATIENCE = '200ms';
const LOCK_NOT_AVAILABLE = '55P03';
const RETRY_MS = 200;

const nextOf = (table: string) => `next_${table}`;
const everyTable = sql.join(READ_MODELS.map((table) => sql.id(table)));
const isReadModel = (name: string) => (READ_MODELS as readonly string[]).includes(name);

class ToNextTables extends OperationNodeTransformer {
  protected override transformSchemableIdentifier(node: SchemableIdentifierNode) {
    const { name } = node.identifier;
    if (!isReadModel(name)) return node;
    return { ...node, identifier: { ...node.identifier, name: nextOf(name) } };
  }
}

/** Waits until no other replica rebuilds. It polls, so that a replica can stop meanwhile. */
export async function takeTurnToRebuild(db: Database, signal: AbortSignal): Promise<void> {
  const lock = sql<{
    held: boolean;
  }>`select pg_try_advisory_xact_lock(${sql.lit(REBUILD_LOCK)}) as held`;
  while (!(await lock.execute(db)).rows[0]?.held) await delay(RETRY_MS, undefined, { signal });
}

/** Makes empty copies of the read models, and gives the database as if they were the real ones. */
export async function createNextTables(db: Database): Promise<Database> {
  for (const table of READ_MODELS) {
    await sql`create table ${sql.id(nextOf(table))} (like ${sql.id(table)} including all)`.execute(
      db,
    );
  }
  const transformer = new ToNextTables();
  return db.withPlugin({
    transformQuery: ({ node }) => transformer.transformNode(node),
    transformResult: ({ result }) => Promise.resolve(result),
  });
}

/**
 * Runs `prepare` and locks everyone out of the read models. If someone reads them for long, as
 * `pg_dump` does, it lets go of all that it took and tries again, so nobody queues behind it.
 */
export async function lockForSwap(
  db: Database,
  prepare: () => Promise<unknown>,
  signal: AbortSignal,
) {
  await sql`savepoint swap`.execute(db);
  for (;;) {
    await prepare();
    await sql`set local lock_timeout = ${sql.lit(SWAP_PATIENCE)}`.execute(db);
    try {
      await sql`lock table ${everyTable}`.execute(db);
      return;
    } catch (error) {
      if ((error as { code?: string }).code !== LOCK_NOT_AVAILABLE) throw error;
    }
    await sql`rollback to savepoint swap`.execute(db);
    await delay(RETRY_MS, undefined, { signal });
  }
}

/** A read that comes meanwhile waits for the commit, and then finds the new tables. */
export async function swapInNextTables(db: Database): Promise<void> {
  const indexes = await indexNames(db);
  await sql`drop table ${everyTable}`.execute(db);
  for (const table of READ_MODELS) {
    await db.schema.alterTable(nextOf(table)).renameTo(table).execute();
  }
  for (const { copy, original } of indexes) {
    await sql`alter index ${sql.id(copy)} rename to ${sql.id(original)}`.execute(db);
  }
}

/** Copies of indexes are named by PostgreSQL. A later migration must find the names it gave. */
async function indexNames(db: Database) {
  const { rows } = await sql<{ copy: string; original: string }>`
    select distinct on (copy.indexname) copy.indexname as copy, original.indexname as original
    from pg_indexes original join pg_indexes copy
      on copy.schemaname = original.schemaname
      and copy.tablename = ${sql.lit(nextOf(''))} || original.tablename
      and split_part(copy.indexdef, ' USING ', 2) = split_part(original.indexdef, ' USING ', 2)
    where original.schemaname = current_schema()`.execute(db);
  return rows;
}
