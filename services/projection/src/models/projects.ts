import { aggregates, type Event } from '@bloom/contracts';
import { costView, project, projectView, taskViews, workflowView } from '@bloom/domain';
import type { Logger } from 'pino';
import type { Database } from '../database/schema.ts';
import type { ProjectEvent } from './project-events.ts';
import { loadRows, removeRows, type Row, rowOf, saveRows } from './rows.ts';

const CACHED_PROJECTS = 200;
const EVENTS_PER_READ = 5000;
const TABLES = ['projects', 'tasks', 'costs', 'workflows'] as const;

type Rows = Record<(typeof TABLES)[number], Row[]>;

interface Fold {
  state: ReturnType<typeof project.initialState>;
  /** The places of the first and the last event folded in; 0 before any. */
  first: number;
  last: number;
  /** What the tables held at `last`, if this process wrote it. */
  rows?: Rows;
}

function foldIn(fold: Fold, events: readonly Pick<ProjectEvent, 'place' | 'time' | 'event'>[]) {
  for (const { place, time, event } of events) {
    fold.state = project.evolve(fold.state, event, time);
    fold.first ||= place;
    fold.last = place;
  }
}

function rowsOf(id: string, { state, first }: Fold): Rows {
  const tasks = taskViews(state).toSorted((one, other) => one.order - other.order);
  return {
    projects: [rowOf(id, id, first, projectView(state))],
    tasks: tasks.map((task, index) => rowOf(id, task.id, index, task)),
    costs: [rowOf(id, id, first, costView(state))],
    workflows: [rowOf(id, id, first, workflowView(state))],
  };
}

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
 * Project, task, cost and workflow rows, from the domain's own fold and views. States are only
 * cached: one that is missing, or behind another replica's work, reads the `events` table forward.
 */
export class ProjectRows {
  readonly #folds = new Map<string, Fold>();

  constructor(private readonly logger: Logger) {}

  /** Call this when a transaction is lost, or the tables are emptied. */
  forget(): void {
    this.#folds.clear();
  }

  /** `events` follow those in the `events` table, and are not in it yet. */
  async write(db: Database, events: readonly ProjectEvent[]): Promise<void> {
    const byProject = new Map<string, ProjectEvent[]>();
    for (const event of events) {
      const own = byProject.get(event.project) ?? [];
      byProject.set(event.project, own);
      own.push(event);
    }
    for (const [id, own] of byProject) {
      await this.#writeProject(db, id, own).catch((error: unknown) => {
        if (!(error instanceof FoldError)) throw error;
        this.logger.error({ err: error.cause, project: id }, "A project's rows are out of date");
      });
    }
  }

  async #writeProject(db: Database, id: string, events: readonly ProjectEvent[]): Promise<void> {
    const fold = this.#folds.get(id) ?? { state: project.initialState(id), first: 0, last: 0 };
    this.#folds.delete(id);
    await this.#readForward(db, id, fold);
    const rows = underRules(() => {
      foldIn(fold, events);
      return rowsOf(id, fold);
    });

    for (const table of TABLES) {
      const before = fold.rows?.[table] ?? (await loadRows(db, table, id));
      const left = new Map(before.map((row) => [row.id, row]));
      const changed = rows[table].filter((row) => {
        const old = left.get(row.id);
        left.delete(row.id);
        return old?.view !== row.view || old.place !== row.place;
      });
      await saveRows(db, table, changed);
      await removeRows(db, table, [...left.values()]);
    }

    this.#folds.set(id, { ...fold, rows });
    const [oldest] = this.#folds.keys();
    if (oldest && this.#folds.size > CACHED_PROJECTS) this.#folds.delete(oldest);
  }

  async #readForward(db: Database, id: string, fold: Fold): Promise<void> {
    for (;;) {
      const stored = await db
        .selectFrom('events')
        .select(['place', 'view'])
        .where('aggregate', '=', aggregates.project(id))
        .where('place', '>', fold.last)
        .orderBy('place')
        .limit(EVENTS_PER_READ)
        .execute();
      if (stored.length === 0) return;
      const events = stored.map(({ place, view }) => {
        const event = JSON.parse(view) as Event & { time: string };
        return { place: Number(place), time: event.time, event };
      });
      fold.rows = undefined;
      underRules(() => foldIn(fold, events));
    }
  }
}
