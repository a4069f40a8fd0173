import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Repo, SharedRepo } from '@bloom/contracts';
import { keyedLock } from '@bloom/event-log';
import { git, type GitOptions } from '@bloom/git';
import { homeLayout } from '@bloom/settings';
import { buildFolder } from '../disk.ts';
import { NO_TERMINAL, withRemote } from '../failures.ts';
import type { Host } from '../host.ts';
import { clonePlace } from '../opening/own-repos.ts';
import { GUEST, NO_SIGN_IN, readConfig, safeguards } from '../repository/config.ts';

export const ORIGIN = 'origin';
export const REMOTE_BRANCHES = `refs/remotes/${ORIGIN}/`;

const withLock = keyedLock();

/** git's settings for a shared repo's remote: its project's credential, where that is GitHub's. */
export async function accessTo(host: Host, { url, project, github }: SharedRepo) {
  const access = github && (await (await host.gitHub(project)).repo(github).gitAccess());
  return access && access.url === url ? access.config : {};
}

/** Runs git against a shared repo's remote. */
export async function reach<T>(
  host: Host,
  shared: SharedRepo,
  doing: string,
  step: (options: GitOptions) => Promise<T>,
): Promise<T> {
  const config = await accessTo(host, shared);
  const remedy =
    'Check the URL, and that every host can fetch from it and push to it with no prompt.';
  return withRemote({ doing: `${doing} ${shared.url}`, remedy }, () =>
    step({ ...NO_TERMINAL, config }),
  );
}

/**
 * This host's clone, made at first need. It is only a cache, so it is bare, and lies apart from any
 * clone that was made for one host alone and may hold work.
 */
export async function sharedClone(host: Host, shared: SharedRepo): Promise<string> {
  const { path: alone, isOperators } = await clonePlace(host, shared.url, shared.project);
  const path = `${alone}.git`;
  return withLock(path, async () => {
    if (existsSync(path)) return path;
    await buildFolder(path, async (draft) => {
      const own = {
        ...safeguards(await readConfig(draft)),
        ...(!isOperators && NO_SIGN_IN),
      };
      const args = ['clone', '--quiet', '--bare', `--origin=${ORIGIN}`, '--', shared.url, draft];
      await reach(host, shared, 'clone', (options) =>
        git(draft, args, { ...options, config: { ...own, ...options.config } }),
      );
      if (!isOperators) await git(draft, ['config', GUEST, 'true']);
    });
    return path;
  });
}

/** The repo as this host has it. Hosts need not have the same `BLOOM_HOME`. */
export async function onThisHost(host: Host, repo: Repo): Promise<Repo> {
  if (!repo.shared) return repo;
  const known = join(homeLayout(host.home).repos, basename(repo.path));
  const path = existsSync(known) ? known : await sharedClone(host, repo.shared);
  return { ...repo, path, remote: ORIGIN };
}
