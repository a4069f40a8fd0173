import { aggregates } from '@bloom/contracts';
import { type EventLog, nextCommit } from '@bloom/event-log';
import { LRUCache } from 'lru-cache';

const known = new WeakMap<EventLog, LRUCache<string, string>>();

/** A project's owner never changes, and its first commit names them, be it a tombstone. */
export async function ownerOf(log: EventLog, project: string): Promise<string | null> {
  const owners = known.get(log) ?? new LRUCache<string, string>({ max: 10_000 });
  known.set(log, owners);
  if (!owners.has(project)) {
    const first = await nextCommit(log, aggregates.project(project), 0);
    for (const { type, data } of first?.events ?? []) {
      if (type === 'ProjectStarted' || type === 'ProjectDeleted') owners.set(project, data.owner);
    }
  }
  return owners.get(project) ?? null;
}
