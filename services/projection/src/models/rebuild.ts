import type { Commit } from '@bloom/contracts';
import type { Logger } from 'pino';
import {
  createNextTables,
  lockForSwap,
  swapInNextTables,
  takeTurnToRebuild,
} from '../database/next-tables.ts';
import type { Database } from '../database/schema.ts';
import {
  fits,
  lockCheckpoint,
  type LogEnd,
  readCheckpoint,
  replaceCheckpoint,
  TAKEN_OVER,
} from './checkpoint.ts';
import { type Folding, writeCommits } from './commits.ts';
import { FinalRows } from './final-rows.ts';
import { ProjectRows } from './projects.ts';

export interface Rebuild {
  rules: string;
  /** A person asked. Otherwise tables that fit are kept, as another replica has just made them. */
  asked: boolean;
  readEnd(): Promise<LogEnd>;
  readLog(after: number, until: number): AsyncIterable<Commit[]>;
  logger: Logger;
  signal: AbortSignal;
}

export interface Rebuilt {
  position: number;
  events: number;
}

/**
 * Fills new tables from LOG, and swaps them in. The old ones are read and kept up meanwhile,
 * but for the moment of the swap.
 */
export function rebuild(database: Database, job: Rebuild): Promise<Rebuilt> {
  const { rules, signal } = job;
  return database.transaction().execute(async (db) => {
    await takeTurnToRebuild(db, signal);
    const before = await readCheckpoint(db);
    const end = await job.readEnd();
    if (job.asked && before?.rules !== rules) throw new Error(TAKEN_OVER);
    if (!job.asked && fits(before, end, rules)) return { position: end.position, events: 0 };

    const next = await createNextTables(db);
    const rebuilt = { position: 0, events: 0 };
    async function fill(until: number, projects: Folding): Promise<void> {
      for await (const commits of job.readLog(rebuilt.position, until)) {
        await writeCommits(next, commits, projects);
        for (const { position, events } of commits) {
          rebuilt.position = position;
          rebuilt.events += events.length;
        }
      }
      if (rebuilt.position < until) throw new Error('The rebuild was cut short');
    }

    const [finalRows, projects] = [new FinalRows(), new ProjectRows(job.logger)];
    await fill(end.position, finalRows);
    await finalRows.save(next, projects);

    const catchUp = async () => fill((await job.readEnd()).position, projects);
    // First without the locks, so that little is left to do under them.
    await catchUp();
    await lockForSwap(db, () => lockCheckpoint(db), signal);
    await catchUp();
    await swapInNextTables(db);
    await replaceCheckpoint(db, { log: end.created, rules, position: rebuilt.position });
    return rebuilt;
  });
}
