import { type RepoLocation, type RepoSource, splitAggregate } from '@bloom/contracts';
import { ANY_HOST, type JobContext } from '@bloom/event-log';
import { repoLocation } from '@bloom/git';
import { setupFailure } from '../failures.ts';
import type { Host } from '../host.ts';
import { catchUp } from './catch-up.ts';
import { sharedClone } from './clone.ts';
import { ensureOnRemote } from './delivery.ts';

export const needsRemote = (name: string) =>
  `This Bloom has several hosts, so ${name} needs a remote that they all can reach. ` +
  'Start the project with --repo and a URL, or with --github. An empty repo will do.';

/** A path is passed over: it names a folder on one machine, and any host may be asked next. */
export async function openShared(
  host: Host,
  { name, url: given, github }: RepoSource,
  job: JobContext,
): Promise<RepoLocation> {
  const project = splitAggregate(job.aggregate).id;
  const api = github === undefined ? undefined : (await host.gitHub(project)).repo(github);
  const url = (await api?.gitAccess())?.url ?? given;
  if (url === undefined) throw setupFailure(needsRemote(name));
  const shared = { url, project, github };
  const path = await sharedClone(host, shared);
  await catchUp(host, path, shared);
  const defaultBranch = (await repoLocation(path))?.defaultBranch ?? 'main';
  const location = { path, defaultBranch, host: ANY_HOST, delivery: 'git', shared } as const;
  const repo = { name, ...location };
  await ensureOnRemote(host, shared, { repo, target: defaultBranch, base: defaultBranch });
  return location;
}
