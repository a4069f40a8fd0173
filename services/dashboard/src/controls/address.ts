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
