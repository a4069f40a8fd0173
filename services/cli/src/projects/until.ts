import { EventEmitter, on } from 'node:events';
import type { Client } from '../client/index.ts';

/** Runs `check` now and whenever the project changes, until it gives a value. */
export async function until<T>(
  client: Client,
  id: string,
  check: () => Promise<T | undefined>,
): Promise<T> {
  const stop = new AbortController();
  const changes = new EventEmitter();
  const wakes = on(changes, 'change');
  let stale = false;
  // One check answers for a whole burst of events.
  const wake = () => {
    if (!stale) changes.emit('change');
    stale = true;
  };
  const listen = async () => {
    // The first check waits for the stream to open, so that no change falls between the two.
    const request = { id, query: { from: 'now' }, signal: stop.signal, onOpen: wake } as const;
    for await (const { position } of client.stream('streamEvents', request)) {
      client.include(position);
      wake();
    }
  };
  listen().catch((error: unknown) => changes.emit('error', error));
  try {
    for (;;) {
      await wakes.next();
      stale = false;
      const result = await check();
      if (result !== undefined) return result;
    }
  } finally {
    stop.abort();
  }
}
