import type { Commit } from '@bloom/contracts';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { migrate } from '../database/migrations.ts';
import type { Database } from '../database/schema.ts';
import {
  type Checkpoint,
  fits,
  lockCheckpoint,
  type LogEnd,
  replaceCheckpoint,
  TAKEN_OVER,
} from './checkpoint.ts';
import { writeCommits } from './commits.ts';
import { ProjectRows } from './projects.ts';
import { type Rebuild, rebuild, type Rebuilt } from './rebuild.ts';

/** The position to go on from or, if the tables must be rebuilt, whose rules they are under. */
type Opened = { position: number } | { position: null; rules?: string };

/**
 * The only way to change the read models. Each change is one transaction that holds the
 * checkpoint's lock and moves it, so a commit is written once however many replicas follow LOG.
 */
export class Writer {
  readonly #projects: ProjectRows;
  /** So that a lost transaction's states are forgotten before the next one begins. */
  readonly #withLock = pLimit(1);
  #log?: string;

  /** Rows made under any other `rules` are rebuilt. */
  constructor(
    private readonly db: Database,
    readonly rules: string,
    private readonly logger: Logger,
  ) {
    this.#projects = new ProjectRows(logger);
  }

  /** Migrates, and says whether the tables fit this log and these rules. */
  async open(readEnd: () => Promise<LogEnd>): Promise<Opened> {
    await migrate(this.db);
    return this.#transaction(async (db, checkpoint) => {
      this.#projects.forget();
      // Under the lock, so that no replica can move the checkpoint past what is read here.
      const end = await readEnd();
      this.#log = end.created;
      if (checkpoint && fits(checkpoint, end, this.rules)) return checkpoint;
      if (checkpoint ?? end.position > 0) return { position: null, rules: checkpoint?.rules };
      // A first start has nothing to rebuild.
      await replaceCheckpoint(db, { log: end.created, rules: this.rules, position: 0 });
      return { position: 0 };
    });
  }

  /** Writes the commits that follow `after`, but for those already written. Gives the new position. */
  append(after: number, commits: readonly Commit[]): Promise<number> {
    return this.#transaction(async (db, checkpoint) => {
      if (!checkpoint || checkpoint.log !== this.#log || checkpoint.position < after) {
        throw new Error('The read models were emptied meanwhile');
      }
      if (checkpoint.rules !== this.rules) throw new Error(TAKEN_OVER);
      const fresh = commits.filter(({ position }) => position > checkpoint.position);
      const position = fresh.at(-1)?.position;
      if (position === undefined) return checkpoint.position;
      await writeCommits(db, fresh, this.#projects);
      await db.updateTable('checkpoint').set({ position }).execute();
      return position;
    });
  }

  rebuild(job: Omit<Rebuild, 'rules' | 'logger'>): Promise<Rebuilt> {
    return rebuild(this.db, { ...job, rules: this.rules, logger: this.logger });
  }

  async #transaction<T>(work: (db: Database, checkpoint?: Checkpoint) => Promise<T>): Promise<T> {
    return this.#withLock(async () => {
      try {
        return await this.db
          .transaction()
          .execute(async (db) => work(db, await lockCheckpoint(db)));
      } catch (error) {
        this.#projects.forget();
        throw error;
      }
    });
  }
}
