import type { Event, EventView } from '@bloom/contracts';
import { storyteller } from '@bloom/domain';
import { placeOf } from '../database/schema.ts';
import type { ServerSentEvent } from './server-sent-events.ts';
import type { StreamOptions } from './streams.ts';

/**
 * The sentences after `start`. `events` must be all of the project's, from its first, since a
 * sentence names things as they were at the time.
 */
export async function* storyStream(
  project: string,
  events: AsyncIterable<ServerSentEvent>,
  start: Exclude<StreamOptions['start'], 'now'>,
): AsyncGenerator<ServerSentEvent> {
  const tell = storyteller(project);
  const known = placeOf(start.position, start.index);
  for await (const { data } of events) {
    if (!data) continue;
    const event = JSON.parse(data) as EventView & Event;
    const entry = tell(event);
    const place = placeOf(event.position, Number(event.id.split('.')[1]));
    if (entry && place > known) yield { id: entry.id, data: JSON.stringify(entry) };
  }
}
