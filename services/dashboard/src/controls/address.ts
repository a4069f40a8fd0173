import { useEffect, useRef, useState } from 'react';
import { useSearchParams } from 'react-router';

/** A choice that lives in the URL's query, so that it can be linked to and gone back from. */
export function useParameter(name: string) {
  const [parameters, setParameters] = useSearchParams();
  function set(value: string | null, replace = false) {
    const next = new URLSearchParams(location.search);
    if (value === null) next.delete(name);
    else next.set(name, value);
    setParameters(next, { replace });
  }
  return [parameters.get(name), set] as const;
}

const REST_MS = 150;

/**
 * As `useParameter`, for what is typed, ticked, scrolled or dragged. `value` follows at once, and the
 * address takes it as `rested` once it stops, since a browser limits how often an address may change.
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
    // A link may be followed meanwhile, and this must not lead back from it.
    const { pathname } = location;
    timer.current = setTimeout(() => location.pathname === pathname && rest(value, true), REST_MS);
  }
  return { value: moving ? moving.value : rested, rested, set };
}

export type RestedParameter = ReturnType<typeof useRestedParameter>;
