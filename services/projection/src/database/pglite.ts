import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { messageOf } from '@bloom/event-log';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
} from 'kysely';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { lockFolder } from './folder-lock.ts';
import { PgliteProcess } from './pglite-process.ts';

export interface PgliteOptions {
  folder: string;
  /** The built `pglite-worker.ts`. The build puts `pglite-seed.tgz` beside it. */
  worker: URL;
  logger: Logger;
}

const connectionTo = (engine: PgliteProcess): DatabaseConnection => ({
  async executeQuery<Row>({ sql, parameters }: CompiledQuery) {
    return { rows: (await engine.query({ sql, parameters: [...parameters] })) as Row[] };
  },
  streamQuery() {
    throw new Error('PGlite does not stream rows');
  },
});

/** Lends PGlite's one connection in turns. A damaged database gives way to an empty one. */
class PgliteDriver implements Driver {
  readonly #turns = pLimit(1);
  #endTurn = () => {};
  #engine?: PgliteProcess;
  #unlock?: () => Promise<void>;

  constructor(private readonly options: PgliteOptions) {}

  async init(): Promise<void> {
    this.#unlock = await lockFolder(this.options.folder);
  }

  acquireConnection(): Promise<DatabaseConnection> {
    return new Promise((resolve, reject) => {
      this.#turns(async () => {
        if (!this.#engine || this.#engine.damaged) this.#engine = await this.#open();
        const turn = new Promise<void>((end) => (this.#endTurn = end));
        resolve(connectionTo(this.#engine));
        await turn;
      }).catch(reject);
    });
  }

  releaseConnection(): Promise<void> {
    return Promise.resolve(this.#endTurn());
  }

  async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin'));
  }

  async commitTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('commit'));
  }

  async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('rollback'));
  }

  async destroy(): Promise<void> {
    await this.#turns(() => this.#engine?.close());
    await this.#unlock?.();
  }

  /** The database that is there, or else the seed, or else one made from nothing. */
  async #open(): Promise<PgliteProcess> {
    const { worker, logger } = this.options;
    const folder = join(this.options.folder, 'data');
    const seed = fileURLToPath(new URL('pglite-seed.tgz', worker));
    const keep = !this.#engine && existsSync(folder);
    await this.#engine?.close();

    const attempt = (opening: { seed?: string }, failure: string) =>
      PgliteProcess.open(worker, { folder, ...opening }).catch((error: Error) =>
        logger.warn({ reason: messageOf(error.cause ?? error) }, failure),
      );
    const clear = () => rm(folder, { recursive: true, force: true });

    const kept = keep && (await attempt({}, 'The read models are unreadable; rebuilding them'));
    if (kept) return kept;
    await clear();
    const seeded = await attempt({ seed }, 'Could not use the seed; making a database');
    if (seeded) return seeded;
    await clear();
    return PgliteProcess.open(worker, { folder }).catch(async (error: unknown) => {
      // Half a database, as a full disk leaves, must not be taken for a whole one.
      await clear();
      throw error;
    });
  }
}

export const pgliteDialect = (options: PgliteOptions): Dialect => ({
  createDriver: () => new PgliteDriver(options),
  createAdapter: () => new PostgresAdapter(),
  createQueryCompiler: () => new PostgresQueryCompiler(),
  createIntrospector: (db) => new PostgresIntrospector(db),
});
