// What a person has typed or chosen, kept in the browser so that Escape or a reload loses nothing.
import { useCallback, useMemo, useState, useSyncExternalStore } from 'react';

const PREFIX = 'bloom.kept.';

/** `tab`: until the browser's tab is closed. `browser`: until the person signs out. */
type Keeper = 'tab' | 'browser';

const storageOf = (keeper: Keeper) => (keeper === 'tab' ? sessionStorage : localStorage);

const listeners = new Set<() => void>();

function onChange(listener: () => void) {
  listeners.add(listener);
  addEventListener('storage', listener);
  return () => {
    listeners.delete(listener);
    removeEventListener('storage', listener);
  };
}

export function readKept<T>(key: string, keeper: Keeper = 'tab'): T | undefined {
  const text = storageOf(keeper).getItem(PREFIX + key);
  return text === null ? undefined : (JSON.parse(text) as T);
}

/** `undefined` forgets it. */
export function keep(key: string, value: unknown, keeper: Keeper = 'tab'): void {
  if (value === undefined) storageOf(keeper).removeItem(PREFIX + key);
  else storageOf(keeper).setItem(PREFIX + key, JSON.stringify(value));
  for (const listener of listeners) listener();
}

export const keptKeys = (start: string, keeper: Keeper) =>
  Object.keys(storageOf(keeper)).flatMap((key) =>
    key.startsWith(PREFIX + start) ? key.slice(PREFIX.length) : [],
  );

/** For signing out, so that the next person at this browser finds nothing. */
export function forgetAllKept(): void {
  for (const keeper of ['tab', 'browser'] as const)
    for (const key of keptKeys('', keeper)) keep(key, undefined, keeper);
}

/** As `useState`, but shared by all that use `key`. Never keep a secret with it. */
export function useKept<T>(key: string, initial: T, keeper: Keeper = 'tab') {
  const [fallback] = useState(initial);
  const text = useSyncExternalStore(onChange, () => storageOf(keeper).getItem(PREFIX + key));
  const value = useMemo(
    () => (text === null ? fallback : (JSON.parse(text) as T)),
    [text, fallback],
  );
  const set = useCallback(
    (next: T | ((now: T) => T)) => {
      const chosen = next instanceof Function ? next(readKept<T>(key, keeper) ?? fallback) : next;
      const isInitial = JSON.stringify(chosen) === JSON.stringify(fallback);
      keep(key, isInitial ? undefined : chosen, keeper);
    },
    [key, keeper, fallback],
  );
  return [value, set] as const;
}
