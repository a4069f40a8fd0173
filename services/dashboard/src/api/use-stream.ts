import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import { follow } from './stream.ts';

const FLUSH_MS = 80;

function onVisibilityChange(changed: () => void) {
  document.addEventListener('visibilitychange', changed);
  return () => document.removeEventListener('visibilitychange', changed);
}

/** A browser allows six connections to a host, so a tab that nobody sees gives its streams up. */
export const useIsVisible = () => useSyncExternalStore(onVisibilityChange, () => !document.hidden);

/** Everything that a stream has sent. Give the component a new `key` with a new `url`. */
export function useStream<T>(url: string) {
  const [items, setItems] = useState<T[]>([]);
  const [state, setState] = useState<'opening' | 'open' | 'refused'>('opening');
  const lastId = useRef<string>(undefined);
  const visible = useIsVisible();

  useEffect(() => {
    if (!visible) return;
    const stop = new AbortController();
    let waiting: T[][] = [];
    const flush = () => {
      const arrived = waiting.flat();
      waiting = [];
      if (arrived.length > 0) setItems((known) => known.concat(arrived));
    };
    const flushing = setInterval(flush, FLUSH_MS);
    void follow<T>(url, {
      signal: stop.signal,
      after: lastId.current,
      onItems(arrived, id) {
        waiting.push(arrived);
        lastId.current = id;
      },
      onConnection: (open) => open && setState('open'),
      onRefusal: () => setState('refused'),
    });
    return () => {
      stop.abort();
      clearInterval(flushing);
      flush();
    };
  }, [url, visible]);

  return { items, state };
}
