import { useEffect, useState } from 'react';
import { checkSession, refresh } from './cache.ts';
import { notePosition } from './client.ts';
import type { LogEvent } from './resources.ts';
import { follow, pause } from './stream.ts';
import { useIsVisible } from './use-stream.ts';

const REST_MS = 250;

const changed = new Set<string>();
let refreshing = false;

/** One round of reads at a time, however fast events come. */
async function refreshChanged() {
  if (refreshing) return;
  refreshing = true;
  while (changed.size > 0) {
    const projects = new Set(changed);
    changed.clear();
    await refresh(
      ([kind, id]) => kind === 'all' || (kind === 'project' && projects.has(String(id))),
    );
    await pause(REST_MS);
  }
  refreshing = false;
}

/** Keeps every read current: an event only says which project to read again. False while cut off. */
export function useLive(held: boolean): boolean {
  const [connected, setConnected] = useState(true);
  const visible = useIsVisible();

  useEffect(() => {
    if (!visible || held) return;
    const stop = new AbortController();
    void follow<LogEvent>('/api/events?from=now', {
      signal: stop.signal,
      onItems(events) {
        for (const { position, aggregate } of events) {
          notePosition(position);
          const [kind, id] = aggregate.split('.');
          if (kind === 'project' && id) changed.add(id);
        }
        void refreshChanged();
      },
      onConnection(open) {
        setConnected(open);
        // What was read before the stream began may already be old.
        if (open) void refresh();
      },
      onRefusal: checkSession,
    });
    return () => stop.abort();
  }, [visible, held]);

  return connected;
}
