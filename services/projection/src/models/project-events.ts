import { type Commit, type Event, eventId, splitAggregate } from '@bloom/contracts';
import { placeOf } from '../database/schema.ts';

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
