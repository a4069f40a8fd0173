import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { cache } from '../api/cache.ts';
import { api, result } from '../api/client.ts';
import type { ReviewedFile } from './files.ts';
import { startsFrom } from './gaps.ts';

export interface RepoName {
  project: string;
  repo: string;
}

/** Keeps an address within what servers and proxies take. */
const LONGEST_QUERY = 6000;

function inBatches(paths: string[]): string[] {
  const batches: string[] = [];
  for (const path of paths) {
    const longer = `${batches.at(-1)}\n${path}`;
    const fits = batches.length > 0 && encodeURIComponent(longer).length <= LONGEST_QUERY;
    if (fits) batches[batches.length - 1] = longer;
    else batches.push(path);
  }
  return batches;
}

/** The paths that a program writes. The change's base says which, so that a change cannot hide a file. */
export function useGenerated({ project: id, repo }: RepoName, files: ReviewedFile[]) {
  const [commit = '', paths] = [files[0]?.base, files.map(({ path }) => path)];
  return useQuery({
    queryKey: ['generated', id, repo, commit, paths],
    async queryFn() {
      const found: string[] = [];
      for (const batch of inBatches(paths)) {
        const params = { path: { id }, query: { repo, commit, paths: batch } };
        found.push(
          ...(await result(api.GET('/api/projects/{id}/generated', { params }))).generated,
        );
      }
      return found;
    },
    placeholderData: keepPreviousData,
    staleTime: 'static',
    retry: false,
  });
}

/** A file as it was before the change. */
export async function readOld({ project: id, repo }: RepoName, file: ReviewedFile) {
  const query = { repo, commit: file.base, path: file.oldPath };
  const { lines } = await cache.fetchQuery({
    queryKey: ['lines', id, query],
    queryFn: () => result(api.GET('/api/projects/{id}/lines', { params: { path: { id }, query } })),
    staleTime: 'static',
  });
  // A copy, since the lines that are made from it are numbered for this change alone.
  if (lines && startsFrom(file, lines)) return [...lines];
  throw new Error(`No more of ${file.path} can be shown: it is too large, or has changed since.`);
}
