import { token } from '@bloom/contracts';
import { graphView, projectView, taskViews } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import { LRUCache } from 'lru-cache';
import { type Database, placeOf, positionOf } from '../database/schema.ts';
import { emptyFold, type Fold, foldIn } from '../models/fold.ts';
import { EVENTS_PER_READ, storedEvents } from '../models/project-events.ts';
import { type Listing, placeAt } from './resources.ts';

const REMEMBERED_PROJECTS = 20;
const END = String(Number.MAX_SAFE_INTEGER);

/** Whether an event, or a fold that ends with it, lies after `at`. */
function isAfter(at: string): (place: number, time: string) => boolean {
  if (/^\d+$/.test(at)) return (place) => place > placeOf(Number(at));
  return (_, time) => Date.parse(time) > Date.parse(at);
}

/**
 * Projects as they were, folded again from their events. The caller has checked that the project
 * may be read. Answers are JSON text.
 */
export class Past {
  /** A fold for each page of events read, so that a slider does not begin from the start. */
  readonly #saved = new LRUCache<string, Fold[]>({ max: REMEMBERED_PROJECTS });

  constructor(private readonly db: Database) {}

  async project(id: string, at: string): Promise<string> {
    const { state, last, time } = await this.#foldTo(id, at);
    return JSON.stringify({ ...projectView(state), asOf: { position: positionOf(last), time } });
  }

  async tasks(id: string, at: string, { status, cursor, limit }: Listing): Promise<string> {
    const after = cursor ? placeAt(cursor) : -1;
    const left = [...taskViews((await this.#foldTo(id, at)).state).entries()].filter(
      ([place, task]) => place > after && (!status || task.status === status),
    );
    const items = left.slice(0, limit).map(([, task]) => task);
    const next = left.length > limit ? String(left[limit - 1]?.[0]) : null;
    return JSON.stringify({ items, next });
  }

  async task(id: string, at: string, name: string): Promise<string> {
    const task = taskViews((await this.#foldTo(id, at)).state).find(({ id }) => id === name);
    if (task) return JSON.stringify(task);
    throw new HttpProblem(404, `There was no task ${JSON.stringify(name)} at ${at}.`);
  }

  /** As it is now. It holds every task, so a row of it would be written whole at each task's every step. */
  async graph(id: string): Promise<string> {
    return JSON.stringify(graphView((await this.#foldTo(id, END)).state));
  }

  async #foldTo(id: string, at: string): Promise<Fold> {
    const isLater = isAfter(at);
    const saved = await this.#savedOf(id);
    let fold = saved.findLast(({ last, time }) => !isLater(last, time)) ?? emptyFold(id);
    for await (const page of storedEvents(this.db, id, fold.last)) {
      const end = page.findIndex(({ place, time }) => isLater(place, time));
      fold = (end < 0 ? page : page.slice(0, end)).reduce(foldIn, fold);
      if (end >= 0) break;
      if (fold.last > (saved.at(-1)?.last ?? 0) && page.length === EVENTS_PER_READ)
        saved.push(fold);
    }
    if (fold.state.createdAt !== null) return fold;
    throw new HttpProblem(404, `The project had not started at ${at}.`);
  }

  /** Named by the project's first event too, as a deleted project's id may be used again. */
  async #savedOf(id: string): Promise<Fold[]> {
    const { view } = await this.db
      .selectFrom('events')
      .select('view')
      .where('place', '=', this.db.selectFrom('projects').select('place').where('project', '=', id))
      .executeTakeFirstOrThrow(() => new HttpProblem(404, `There is no project "${id}".`));
    const name = token(view);
    const saved = this.#saved.get(name) ?? [];
    this.#saved.set(name, saved);
    return saved;
  }
}
