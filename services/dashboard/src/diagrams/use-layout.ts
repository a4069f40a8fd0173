import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Layout, Shape } from './layout.ts';
import workerUrl from './layout-worker.ts?worker&url';

declare const window: {
  trustedTypes?: {
    createPolicy(
      name: string,
      rules: { createScriptURL(): string },
    ): { createScriptURL(url: string): string };
  };
};

// The one script that the page's policy lets code start.
const policy = window.trustedTypes?.createPolicy('layout', { createScriptURL: () => workerUrl });

/** Hundreds of nodes take seconds to lay out, so it is done off the page's thread. */
function layOutApart(shape: Shape, signal: AbortSignal): Promise<Layout> {
  const worker = new Worker(policy?.createScriptURL(workerUrl) ?? workerUrl, { type: 'module' });
  signal.addEventListener('abort', () => worker.terminate());
  return new Promise<Layout>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Layout>) => resolve(data);
    worker.onerror = () => reject(new Error('The graph could not be laid out.'));
    worker.postMessage(shape);
  }).finally(() => worker.terminate());
}

export const useLayout = (shape: Shape) =>
  useQuery({
    queryKey: ['layout', shape],
    queryFn: ({ signal }) => layOutApart(shape, signal),
    placeholderData: keepPreviousData,
    staleTime: 'static',
    structuralSharing: false,
  });
