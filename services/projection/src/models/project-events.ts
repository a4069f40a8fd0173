import { aggregates, type Commit, type Event, eventId, splitAggregate } from '@bloom/contracts';
import { type Database, placeOf } from '../database/schema.ts';

export const EVENTS_PER_READ = 1000;

export interface ProjectEvent {
  project: string;
  id: string;
  place: number;
  time: string;
  event: Event;
}

/** The events of a batch that belong to projects, in order. */
export function projectEvents(commits: readonly Commit[]): ProjectEvent[] {
  return commits.flatMap((commit) => {
    const { kind, id: project } = splitAggregate(commit.aggregate);
    if (kind !== 'project') return [];
    return commit.events.map((event, index) => ({
      project,
      id: eventId(commit, index),
      place: placeOf(commit.position, index),
      time: commit.time,
      event,
    }));
  });
}

/** A project's events after the place `after`, from the `events` table, a page at a time. */
export async function* storedEvents(
  db: Database,
  project: string,
  after: number,
): AsyncGenerator<ProjectEvent[]> {
  for (let last = after; ;) {
    const rows = await db
      .selectFrom('events')
      .select(['place', 'view'])
      .where('aggregate', '=', aggregates.project(project))
      .where('place', '>', last)
      .orderBy('place')
      .limit(EVENTS_PER_READ)
      .execute();
    if (rows.length === 0) return;
    yield rows.map(({ place, view }) => {
      const event = JSON.parse(view) as Event & { id: string; time: string };
      last = Number(place);
      return { project, id: event.id, place: last, time: event.time, event };
    });
  }
}
