import type { Event } from '@bloom/contracts';
import { WATCH_PATIENCE_MS } from '../client/client.ts';
import type { Client } from '../client/index.ts';

/** An id is `<position>.<index>`, or a position alone, which stands after all of its events. */
function isAfter(id: string, other: string): boolean {
  const [position = 0, index = Infinity] = id.split('.').map(Number);
  const [otherPosition = 0, otherIndex = Infinity] = other.split('.').map(Number);
  return position === otherPosition ? index > otherIndex : position > otherPosition;
}

/** A project's events, each once and in order, however often `follow` and `catchUp` overlap. */
export function eventFeed(
  client: Client,
  { id, since, signal }: { id: string; since?: number; signal: AbortSignal },
  onEvent: (event: Event) => void,
) {
  let lastEventId = since === undefined ? undefined : String(Math.max(since - 1, 0));
  const onMark = (mark: string) => (lastEventId ??= mark);

  async function read(follow: 'true' | 'false') {
    const query = { follow, from: 'now' } as const;
    const request = { id, signal, query, lastEventId, onMark, patienceMs: WATCH_PATIENCE_MS };
    for await (const event of client.stream('streamEvents', request)) {
      if (lastEventId !== undefined && !isAfter(event.id, lastEventId)) continue;
      lastEventId = event.id;
      client.include(event.position);
      onEvent(event as Event);
    }
  }

  return { follow: () => read('true'), catchUp: () => read('false') };
}
