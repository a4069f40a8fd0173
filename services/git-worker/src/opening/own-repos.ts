import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { LOCAL_OWNER, slug, splitAggregate, token } from '@bloom/contracts';
import { keyedLock, type JobContext } from '@bloom/event-log';
import { git, repoLocation } from '@bloom/git';
import { homeLayout } from '@bloom/settings';
import { fastForward } from '../checkout/fast-forward.ts';
import { buildFolder } from '../disk.ts';
import { NO_TERMINAL, withRemote } from '../failures.ts';
import { ACCESS_REMEDY } from '../github/upstream.ts';
import type { Host } from '../host.ts';
import { branchHead } from '../repository/branches.ts';
import { GUEST, NO_SIGN_IN, readConfig, safeguards } from '../repository/config.ts';
import { Repository } from '../repository/repository.ts';

type Settings = Record<string, string>;

const withLock = keyedLock();

const folderFor = (host: Host, name: string, identity: string) =>
  join(homeLayout(host.home).repos, `${slug(name)}-${token(identity, 8)}`);

/** One for each project that asks, even under the same name. */
export function newRepo(host: Host, name: string, job: JobContext): Promise<string> {
  const path = folderFor(host, name, `${job.aggregate}\0${name}`);
  return withLock(path, async () => {
    if (existsSync(path)) return path;
    await buildFolder(path, (draft) => git(draft, ['init', '--quiet', '--initial-branch=main']));
    return path;
  });
}

/** One for each URL and owner, so that their projects share a merge queue. */
export async function clonePlace(host: Host, url: string, project: string) {
  const owner = (await host.ownerOf(project)) ?? LOCAL_OWNER;
  const isOperators = owner === LOCAL_OWNER;
  const path = folderFor(host, basename(url, '.git'), isOperators ? url : `${owner}\0${url}`);
  return { path, isOperators };
}

/** `access` holds a credential. */
export async function clonedRepo(
  host: Host,
  { url, config: access }: { url: string; config?: Settings },
  { aggregate, signal }: JobContext,
): Promise<string> {
  const { path, isOperators } = await clonePlace(host, url, splitAggregate(aggregate).id);
  const config = isOperators ? access : { ...NO_SIGN_IN, ...access };
  const remedy = access
    ? ACCESS_REMEDY
    : 'Check the URL, and that `git clone` works for it on this machine with no prompt.';
  return withLock(path, () =>
    withRemote({ doing: 'get the repo', remedy }, async () => {
      if (existsSync(path)) await catchUp(await Repository.open(path, signal), config);
      else {
        await buildFolder(path, async (draft) => {
          await clone(url, draft, signal, config);
          if (!isOperators) await git(draft, ['config', GUEST, 'true']);
        });
      }
      return path;
    }),
  );
}

async function clone(
  url: string,
  folder: string,
  signal: AbortSignal,
  access?: Settings,
): Promise<void> {
  const config = { ...safeguards(await readConfig(folder)), ...access };
  const options = { ...NO_TERMINAL, signal, config };
  await git(folder, ['clone', '--quiet', '--origin=origin', '--', url, folder], options);

  // git checks nothing out where the remote's HEAD names a branch that was never pushed.
  const repository = await Repository.open(folder, signal);
  const branch = (await repoLocation(folder))?.defaultBranch;
  if (branch && (await repository.resolve(`refs/remotes/origin/${branch}`))) {
    await repository.git(['switch', '--quiet', '--guess', '--', branch], {
      ...NO_TERMINAL,
      config,
    });
  }
}

/** A later project starts from the remote's newest code, unless the clone has work of its own. */
async function catchUp(repository: Repository, config?: Settings): Promise<void> {
  await repository.git(['fetch', '--quiet', '--no-recurse-submodules', 'origin'], {
    ...NO_TERMINAL,
    config,
  });
  const branch = (await repoLocation(repository.path))?.defaultBranch;
  if (branch === undefined) return;
  await repository.withLock(async () => {
    const from = await branchHead(repository, branch);
    const to = await repository.resolve(`refs/remotes/origin/${branch}`);
    if (!from || !to || from === to || !(await repository.contains(to, from))) return;
    await fastForward(repository, branch, { from, to });
  });
}
