import { useState } from 'react';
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

/** For a box that is typed in or ticked. The address follows a moment later, too late to hold its value. */
export function useTypedParameter(name: string) {
  const [first, setParameter] = useParameter(name);
  const [text, setText] = useState(first ?? '');
  function set(next: string) {
    setText(next);
    setParameter(next || null, true);
  }
  return [text, set] as const;
}
