import { useEffect, useState } from 'react';
import { cache, checkSession, refresh } from './cache.ts';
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

/** Its open pages find it gone when they read again, and no other page shows it from memory. */
function onLost({ project, position }: { project: string; position: number }) {
  notePosition(position);
  cache.removeQueries({
    type: 'inactive',
    predicate: ({ queryKey }) => queryKey.includes(project),
  });
  changed.add(project);
  void refreshChanged();
}

/** Keeps every read current: an event only says which project to read again. False while cut off. */
export function useLive(held: boolean): boolean {
  const [connected, setConnected] = useState(true);
  const visible = useIsVisible();

  useEffect(() => {
    if (!visible || held) return;
    const stop = new AbortController();
    void follow<LogEvent>('/api/events?from=now&losses=true', {
      signal: stop.signal,
      onItems(events) {
        for (const { position, aggregate } of events) {
          notePosition(position);
          const [kind, id] = aggregate.split('.');
          if (kind === 'project' && id) changed.add(id);
        }
        void refreshChanged();
      },
      onOther: (type, data) => type === 'lost' && onLost(data as Parameters<typeof onLost>[0]),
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
