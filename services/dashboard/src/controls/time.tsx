import { useSyncExternalStore } from 'react';
import { dateTime, dueIn, fromNow } from './wording.ts';

const TICK_MS = 5000;

function onTick(tick: () => void) {
  const ticking = setInterval(tick, TICK_MS);
  return () => clearInterval(ticking);
}

export const useNow = () =>
  useSyncExternalStore(onTick, () => Math.ceil(Date.now() / TICK_MS) * TICK_MS);

export function Time({ at, upcoming }: { at: string; upcoming?: boolean }) {
  const now = useNow();
  return (
    <time dateTime={at} title={dateTime(at)}>
      {(upcoming ? dueIn : fromNow)(at, now)}
    </time>
  );
}
