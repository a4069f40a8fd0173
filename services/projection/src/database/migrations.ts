import { type Kysely, type Migration, Migrator } from 'kysely';
import type { Database } from './schema.ts';

async function createResources({ schema }: Kysely<unknown>, tables: string[]): Promise<void> {
  for (const table of tables) {
    await schema
      .createTable(table)
      .addColumn('project', 'text')
      .addColumn('id', 'text')
      .addColumn('place', 'bigint', (column) => column.notNull())
      .addColumn('status', 'text')
      .addColumn('view', 'text', (column) => column.notNull())
      .addPrimaryKeyConstraint(`${table}_key`, ['project', 'id'])
      .execute();
  }
}

async function createReadModels(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  const resources = ['projects', 'tasks', 'costs', 'workflows', 'questions', 'messages', 'drafts'];
  await createResources(db, resources);
  await schema
    .createTable('events')
    .addColumn('place', 'bigint', (column) => column.primaryKey())
    .addColumn('aggregate', 'text', (column) => column.notNull())
    .addColumn('view', 'text', (column) => column.notNull())
    .execute();
  await schema
    .createTable('readers')
    .addColumn('person', 'text')
    .addColumn('aggregate', 'text')
    .addPrimaryKeyConstraint('readers_key', ['person', 'aggregate'])
    .execute();
  await schema
    .createTable('checkpoint')
    .addColumn('log', 'text', (column) => column.notNull())
    .addColumn('rules', 'text', (column) => column.notNull())
    .addColumn('position', 'bigint', (column) => column.notNull())
    .execute();

  const lists = [
    ['projects', 'place'],
    ['tasks', 'project', 'place'],
    ['messages', 'project', 'place'],
    ['questions', 'status', 'place'],
    ['events', 'aggregate', 'place'],
  ] as const;
  for (const [table, ...columns] of lists) {
    await schema.createIndex(`${table}_in_order`).on(table).columns(columns).execute();
  }
}

async function addHistory(db: Kysely<unknown>): Promise<void> {
  const resources = ['settings', 'repos', 'prds', 'decisions', 'graphs', 'landings', 'marks'];
  await createResources(db, resources);
  await db.schema.dropTable('readers').execute();
  await db.schema
    .createTable('readers')
    .addColumn('person', 'text')
    .addColumn('aggregate', 'text')
    .addColumn('project', 'text')
    .addPrimaryKeyConstraint('readers_key', ['person', 'aggregate', 'project'])
    .execute();
}

/** A released migration never changes. Adding one rebuilds every row, so none has to move data. */
const migrations: Record<string, Migration> = {
  '001-read-models': { up: createReadModels },
  '002-history': { up: addHistory },
  '003-workspaces': { up: (db) => createResources(db, ['workspaces']) },
  '004-reports': { up: (db) => createResources(db, ['reports']) },
};

export const SCHEMA_VERSION = Object.keys(migrations).length;

/** Safe for replicas to run at once: Kysely takes an advisory lock. */
export async function migrate(db: Database): Promise<void> {
  const provider = { getMigrations: () => Promise.resolve(migrations) };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (!error) return;
  const failure =
    error instanceof Error ? error : new Error('A migration failed', { cause: error });
  if (!/previously executed migration .* is missing/.test(failure.message)) throw failure;
  const remedy =
    'Run that version, or give this one an empty database, which it fills from the log.';
  throw new Error(`A newer Bloom has migrated the database. ${remedy}`, { cause: error });
}
