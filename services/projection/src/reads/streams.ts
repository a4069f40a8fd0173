import type { Caller } from '@bloom/access';
import { aggregates, type EventView, type TranscriptEntry, withStep } from '@bloom/contracts';
import {
  type EventLog,
  followTranscript,
  transcriptEnd,
  type TranscriptName,
} from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { sql } from 'kysely';
import { type Database, placeOf } from '../database/schema.ts';
import type { Follower } from '../follower.ts';
import type { ServerSentEvent } from './server-sent-events.ts';
import type { SharedReads } from './shared-reads.ts';
import { mayRead, projectsReadBy } from './visibility.ts';

const EVENTS_PER_READ = 200;

export interface StreamOptions {
  follow: boolean;
  /** `now`, or the id of the last event that the client has. */
  start: 'now' | { position: number; index?: number };
  signal: AbortSignal;
}

export function startOf(lastEventId: unknown, from: 'start' | 'now'): StreamOptions['start'] {
  if (!lastEventId) return from === 'now' ? from : { position: 0 };
  const id = typeof lastEventId === 'string' && /^(\d{1,10})(?:\.(\d{1,6}))?$/.exec(lastEventId);
  if (!id) throw new HttpProblem(400, 'Last-Event-ID: Pass the id of an event of this stream.');
  return { position: Number(id[1]), index: id[2] === undefined ? undefined : Number(id[2]) };
}

/**
 * Someone who is removed from a project, or whose project is deleted by its owner, may not read the
 * event that says so. This gives a function that names the projects lost since it was last called.
 */
export async function watchLosses(db: Database, person: string) {
  let known = await projectsReadBy(db, person);
  return async function lost(): Promise<string[]> {
    const before = known;
    known = await projectsReadBy(db, person);
    return [...before].filter((project) => !known.has(project));
  };
}

/**
 * Past and new events come from one query on the `events` table, so there is no seam at which to
 * lose or repeat one, and none is sent before the rows that it changed can be read.
 */
export async function* eventStream(
  { db, follower, shared }: { db: Database; follower: Follower; shared: SharedReads },
  { caller, project, lost }: { caller: Caller; project?: string; lost?: () => Promise<string[]> },
  { follow, start, signal }: StreamOptions,
): AsyncGenerator<ServerSentEvent> {
  let events = db
    .selectFrom('events')
    .select(['place', 'view'])
    .where(mayRead(caller, sql.ref('events.aggregate')))
    .orderBy('place')
    .limit(EVENTS_PER_READ);
  if (project) events = events.where('aggregate', '=', aggregates.project(project));

  let until = follower.position;
  let sent = start === 'now' ? placeOf(until) : placeOf(start.position, start.index);
  if (start === 'now') yield { id: String(until) };

  for (;;) {
    const end = placeOf(until);
    const rows = await shared.read(events.where('place', '>', sent).where('place', '<=', end));
    for (const { place, view } of rows) {
      yield { id: (JSON.parse(view) as EventView).id, data: view };
      sent = Number(place);
    }
    if (rows.length === EVENTS_PER_READ) continue;
    if (!follow) return;
    for (const gone of (await lost?.()) ?? []) {
      const data = JSON.stringify({ project: gone, position: follower.position });
      yield { id: String(until), type: 'lost', data };
    }
    await follower.reach(until + 1, signal);
    until = follower.position;
  }
}

/** Straight from TRANSCRIPT, which is too large to copy into the read models. */
export async function transcriptStream(
  log: EventLog,
  name: TranscriptName,
  { follow, start, signal }: StreamOptions,
  isWanted: (entry: TranscriptEntry) => boolean = () => true,
): Promise<AsyncGenerator<ServerSentEvent>> {
  // Before the response begins, so that what is printed after that is never taken for the past.
  const end = await transcriptEnd(log, name);
  const after = start === 'now' ? end : start.position;
  return (async function* () {
    if (start === 'now') yield { id: String(after) };
    const options = { after, until: follow ? Infinity : end, signal };
    for await (const { sequence, entry } of followTranscript(log, name, options)) {
      if (isWanted(entry)) yield { id: String(sequence), data: JSON.stringify(withStep(entry)) };
    }
  })();
}
