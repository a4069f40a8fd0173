import { useEffect, useRef, useState } from 'react';
import { useParameter } from '../controls/address.ts';

const REST_MS = 150;

/**
 * As `useParameter`, for what is dragged. `value` follows the hand, and the address takes
 * it as `rested` once the hand stops, since a browser limits how often an address may change.
 */
export function useRestedParameter(name: string) {
  const [rested, rest] = useParameter(name);
  const [moving, setMoving] = useState<{ value: string | null }>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  if (moving?.value === rested) setMoving(undefined);

  function set(value: string | null) {
    setMoving({ value });
    clearTimeout(timer.current);
    timer.current = setTimeout(() => rest(value, true), REST_MS);
  }
  return { value: moving ? moving.value : rested, rested, set };
}

export type RestedParameter = ReturnType<typeof useRestedParameter>;
