import { aggregates, type Commit } from '@bloom/contracts';
import { sql } from 'kysely';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { migrate } from '../database/migrations.ts';
import { type Database, READ_MODELS } from '../database/schema.ts';
import { writeConversation } from './conversation.ts';
import { writeEvents } from './history.ts';
import { projectEvents } from './project-events.ts';
import { ProjectRows } from './projects.ts';
import { writeReaders } from './readers.ts';
import { removeProject, tombstonesIn } from './tombstones.ts';

export interface LogEnd {
  position: number;
  created: string;
}

/**
 * The only code that changes the read models. Each change is one transaction that holds the
 * checkpoint's lock and moves it, so a commit is written once however many replicas follow LOG.
 */
export class Writer {
  readonly #projects: ProjectRows;
  /** So that a lost transaction's states are forgotten before the next one begins. */
  readonly #inTurn = pLimit(1);
  #log?: string;

  /** Rows made under any other `rules` are rebuilt. */
  constructor(
    private readonly db: Database,
    private readonly rules: string,
    private readonly logger: Logger,
  ) {
    this.#projects = new ProjectRows(logger);
  }

  /** Makes the tables fit this log and these rules, emptying them if need be. Gives their position. */
  async prepare(readEnd: () => Promise<LogEnd>): Promise<number> {
    await migrate(this.db);
    return this.#transaction(async (db, checkpoint) => {
      this.#projects.forget();
      // Under the lock, so that no replica can move the checkpoint past what is read here.
      const end = await readEnd();
      // Taking the tables back would set two versions emptying them in turn.
      if (checkpoint && this.#log) this.#checkRules(checkpoint.rules);
      this.#log = end.created;
      const fits = checkpoint?.log === end.created && checkpoint.rules === this.rules;
      if (fits && checkpoint.position <= end.position) return checkpoint.position;

      if (checkpoint) this.logger.info('The read models are of another log or version; rebuilding');
      await this.#empty(db);
      await db.deleteFrom('checkpoint').execute();
      const fresh = { log: end.created, rules: this.rules, position: 0 };
      await db.insertInto('checkpoint').values(fresh).execute();
      return 0;
    });
  }

  /** Writes the commits that follow `after`, but for those already written. Gives the new position. */
  append(after: number, commits: readonly Commit[]): Promise<number> {
    return this.#transaction(async (db, checkpoint) => {
      if (!checkpoint || checkpoint.log !== this.#log || checkpoint.position < after) {
        throw new Error('The read models were emptied meanwhile');
      }
      this.#checkRules(checkpoint.rules);
      const fresh = commits.filter(({ position }) => position > checkpoint.position);
      return (await this.#write(db, fresh)) ?? checkpoint.position;
    });
  }

  /** Replaces every row in one transaction, so that no reader sees the tables half full. */
  rebuild(readLog: () => AsyncIterable<Commit[]>): Promise<{ position: number; events: number }> {
    return this.#transaction(async (db, checkpoint) => {
      this.#checkRules(checkpoint?.rules);
      await this.#empty(db);
      let [position, events] = [0, 0];
      for await (const commits of readLog()) {
        position = (await this.#write(db, commits)) ?? position;
        for (const commit of commits) events += commit.events.length;
      }
      if (position < (checkpoint?.position ?? 0)) throw new Error('The rebuild was cut short');
      return { position, events };
    });
  }

  #checkRules(rules: string | undefined): void {
    if (rules === this.rules) return;
    throw new Error('Another version of Bloom has taken over the database. Stop this projection.');
  }

  async #write(db: Database, commits: readonly Commit[]): Promise<number | undefined> {
    const position = commits.at(-1)?.position;
    if (position === undefined) return undefined;
    const tombstones = tombstonesIn(commits);
    for (const { project } of tombstones.values()) {
      this.#projects.forgetProject(project);
      await removeProject(db, project);
    }
    const stands = (aggregate: string, place: number) =>
      place >= (tombstones.get(aggregate)?.place ?? 0);
    const events = projectEvents(commits).filter(({ project, place }) =>
      stands(aggregates.project(project), place),
    );
    await this.#projects.write(db, events);
    await writeConversation(db, events);
    await writeEvents(db, commits, stands);
    await writeReaders(db, commits);
    await db.updateTable('checkpoint').set({ position }).execute();
    return position;
  }

  /** Not `truncate`, which would hide the old rows from readers before this commits. */
  async #empty(db: Database): Promise<void> {
    this.#projects.forget();
    for (const table of READ_MODELS) await db.deleteFrom(table).execute();
  }

  async #transaction<T>(
    work: (
      db: Database,
      checkpoint?: { log: string; rules: string; position: number },
    ) => Promise<T>,
  ): Promise<T> {
    return this.#inTurn(async () => {
      try {
        return await this.db.transaction().execute(async (db) => {
          // The table and not its row, as there may be no row yet. Readers are not held up.
          await sql`lock table checkpoint in exclusive mode`.execute(db);
          const row = await db.selectFrom('checkpoint').selectAll().executeTakeFirst();
          return work(db, row && { ...row, position: Number(row.position) });
        });
      } catch (error) {
        this.#projects.forget();
        throw error;
      }
    });
  }
}
