import type { Database } from '../database/schema.ts';
import type { Folding } from './commits.ts';
import { emptyFold, type Fold, foldIn } from './fold.ts';
import { FOLDED_TABLES, type FoldedRows, rowsOf } from './folded-rows.ts';
import type { ProjectEvent } from './project-events.ts';
import type { ProjectRows } from './projects.ts';
import { inChunks, saveRows } from './rows.ts';

const PROJECTS_IN_MEMORY = 2000;
const PROJECTS_PER_SAVE = 100;

/**
 * Nobody reads a rebuild's tables, so it folds in memory and writes each project's rows once, at
 * the end. A project that finds no room, or that the rules fail on, is left to `ProjectRows`.
 */
export class FinalRows implements Folding {
  readonly #folds = new Map<string, Fold>();
  readonly #left = new Set<string>();

  constructor(private readonly room = PROJECTS_IN_MEMORY) {}

  forgetProject(id: string): void {
    this.#folds.delete(id);
    this.#left.delete(id);
  }

  write(_: Database, events: readonly ProjectEvent[]): void {
    for (const event of events) {
      const { project } = event;
      if (!this.#folds.has(project) && this.#folds.size >= this.room) this.#left.add(project);
      if (this.#left.has(project)) continue;
      try {
        this.#folds.set(project, foldIn(this.#folds.get(project) ?? emptyFold(project), event));
      } catch {
        this.#left.add(project);
      }
    }
  }

  /** `projects` can then carry on from here. */
  async save(db: Database, projects: ProjectRows): Promise<void> {
    for (const folds of inChunks([...this.#folds], PROJECTS_PER_SAVE)) {
      const made: FoldedRows[] = [];
      for (const [id, fold] of folds) {
        try {
          const rows = rowsOf(fold);
          made.push(rows);
          projects.remember(id, { fold, rows });
        } catch {
          this.#left.add(id);
        }
      }
      for (const table of FOLDED_TABLES) {
        await saveRows(
          db,
          table,
          made.flatMap((rows) => rows[table]),
        );
      }
    }
    for (const id of this.#left) await projects.writeProject(db, id, []);
  }
}
