import { aggregates, type Repo } from '@bloom/contracts';
import { fetchIfConnected } from '../github/upstream.ts';
import type { Host } from '../host.ts';
import { hasWhole } from '../repository/commits.ts';
import { Repository } from '../repository/repository.ts';
import { catchUp } from './catch-up.ts';
import { onThisHost } from './clone.ts';

/**
 * The repo as this host has it, with all that other hosts have done in it. `commits` may be ones
 * that another host fetched from a pull request. With one host, it is the repo as given.
 */
export async function upToDate(host: Host, given: Repo, commits: string[] = []): Promise<Repo> {
  const repo = await onThisHost(host, given);
  if (!repo.shared) return repo;
  await catchUp(host, repo.path, repo.shared);
  const aggregate = aggregates.project(repo.shared.project);
  await fetchIfConnected(host, repo, { aggregate }, commits);
  return repo;
}

/** For work that reads no branch: the remote is asked only if one of `commits` is not here yet. */
export async function holding(host: Host, given: Repo, commits: string[]): Promise<Repo> {
  const repo = await onThisHost(host, given);
  if (!repo.shared || (await hasWhole(await Repository.open(repo.path), ...commits))) return repo;
  return upToDate(host, repo, commits);
}
