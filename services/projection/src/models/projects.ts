import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import type { Database } from '../database/schema.ts';
import type { Folding } from './commits.ts';
import { emptyFold, foldIn } from './fold.ts';
import { FOLDED_TABLES, rowsOf, type Written } from './folded-rows.ts';
import { type ProjectEvent, storedEvents } from './project-events.ts';
import { loadRows, removeRows, saveRows } from './rows.ts';

const CACHED_PROJECTS = 200;

/** The rules failed on one project. Trying again cannot help, and must not hold up the others. */
class FoldError extends Error {}

function underRules<T>(run: () => T): T {
  try {
    return run();
  } catch (cause) {
    throw new FoldError('The rules failed', { cause });
  }
}

/**
 * The rows that come from the domain's own fold and views. States are only
 * cached: one that is missing, or behind another replica's work, reads the `events` table forward.
 */
export class ProjectRows implements Folding {
  readonly #folds = new LRUCache<string, Written>({ max: CACHED_PROJECTS });

  constructor(private readonly logger: Logger) {}

  /** Call this when a transaction is lost, or the tables are emptied. */
  forget(): void {
    this.#folds.clear();
  }

  forgetProject(id: string): void {
    this.#folds.delete(id);
  }

  async write(db: Database, events: readonly ProjectEvent[]): Promise<void> {
    const byProject = new Map<string, ProjectEvent[]>();
    for (const event of events) {
      const own = byProject.get(event.project) ?? [];
      byProject.set(event.project, own);
      own.push(event);
    }
    for (const [id, own] of byProject) await this.writeProject(db, id, own);
  }

  async writeProject(db: Database, id: string, events: readonly ProjectEvent[]): Promise<void> {
    await this.#foldAndSave(db, id, events).catch((error: unknown) => {
      if (!(error instanceof FoldError)) throw error;
      this.logger.error({ err: error.cause, project: id }, "A project's rows are out of date");
    });
  }

  remember(id: string, cached: Written): void {
    this.#folds.set(id, cached);
  }

  async #foldAndSave(db: Database, id: string, events: readonly ProjectEvent[]): Promise<void> {
    const cached = this.#folds.get(id);
    let [fold, written] = [cached?.fold ?? emptyFold(id), cached?.rows];
    this.#folds.delete(id);
    for await (const missed of storedEvents(db, id, fold.last)) {
      written = undefined;
      fold = underRules(() => missed.reduce(foldIn, fold));
    }
    fold = underRules(() => events.reduce(foldIn, fold));
    const rows = underRules(() => rowsOf(fold, cached));

    for (const table of FOLDED_TABLES) {
      const before = written?.[table] ?? (await loadRows(db, table, id));
      // Most of a long list is the very rows that it was.
      const after = rows[table];
      const left = new Map(
        before.filter((row, at) => row !== after[at]).map((row) => [row.id, row]),
      );
      const changed = after.filter((row, at) => {
        if (row === before[at]) return false;
        const old = left.get(row.id);
        left.delete(row.id);
        return old?.view !== row.view || old.place !== row.place;
      });
      await saveRows(db, table, changed);
      await removeRows(db, table, [...left.values()]);
    }

    this.remember(id, { fold, rows });
  }
}
