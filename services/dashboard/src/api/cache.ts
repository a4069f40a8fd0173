import {
  MutationCache,
  QueryCache,
  QueryClient,
  type Query,
  type QueryKey,
  useMutation,
} from '@tanstack/react-query';
import { ApiError } from './client.ts';

const isRefusal = (error: Error) => error instanceof ApiError && error.status < 500;

/** Leads to the sign-in page, if the session has ended. */
export const checkSession = () => void cache.invalidateQueries({ queryKey: ['session'] });

function onError(error: Error) {
  if (error instanceof ApiError && error.status === 401) checkSession();
}

// Bloom is often on this very machine, so the browser's idea of being offline says nothing.
const networkMode = 'always';

export const cache: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, { queryKey }) => queryKey[0] !== 'session' && onError(error),
  }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    queries: {
      networkMode,
      staleTime: 60_000,
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 2 && !isRefusal(error),
    },
    mutations: { networkMode },
  },
});

let latest: Promise<void> | undefined;

/** Reads again, and waits for any later round too, which may have cancelled this one's reads. */
export async function refresh(isStale: (key: QueryKey) => boolean = () => true): Promise<void> {
  latest = readAgain(isStale);
  for (let awaited; awaited !== latest;) await (awaited = latest);
}

/** A read under way is cancelled first, since it may be older than the news. */
async function readAgain(isStale: (key: QueryKey) => boolean): Promise<void> {
  const predicate = (query: Query) => !query.isStatic() && isStale(query.queryKey);
  await cache.cancelQueries({ predicate });
  await cache.invalidateQueries({ predicate });
}

/** A write that counts as done only when the page shows it. */
export function useWrite<Input = void, Result = unknown>(
  write: (input: Input) => Promise<Result>,
  onDone?: (result: Result) => unknown,
) {
  return useMutation({
    mutationFn: write,
    // Here, and not in `mutate`'s own callbacks, which are lost if the write removes its form.
    async onSuccess(result) {
      await onDone?.(result);
      await refresh();
    },
  });
}
