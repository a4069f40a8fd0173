import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, parse, sep } from 'node:path';
import { type HostInput, type HostResult, LOCAL_OWNER, type RepoSource } from '@bloom/contracts';
import { git, GitError, repoLocation, tryGit } from '@bloom/git';
import {
  homeLayout,
  parseRepoFile,
  readRepoFile,
  type RepoFile,
  resolvePath,
  SettingsError,
} from '@bloom/settings';
import { withScratchFile } from '../disk.ts';
import { NO_TERMINAL, setupFailure, withRemote } from '../failures.ts';
import type { Host } from '../host.ts';
import { NO_SIGN_IN } from '../repository/config.ts';
import { savedHosts } from '../repository/hosts.ts';
import { Repository } from '../repository/repository.ts';
import { needsRemote } from '../sharing/open.ts';
import { findBehind } from './upstream.ts';

const CONFIG_FILE = 'bloom.config.yaml';
/** Below the time that ingress waits for an answer. */
const REMOTE_MS = 100_000;

type Result = HostResult<'InspectRepo'>;

/** Finds a repo and its config before a project is made of it. Changes nothing. */
export async function inspectRepo(host: Host, input: HostInput<'InspectRepo'>): Promise<Result> {
  const { repo: given, root, account } = input;
  const answer = (repo: RepoSource, found: RepoFile | null, local: boolean): Result => ({
    repo,
    config: found && { ...found, local },
    warnings: found?.warnings ?? [],
  });
  try {
    // With several hosts a path is passed over, since any of them may be asked next.
    const path = host.isOneOfSeveral ? undefined : given.path;
    const isRemote = (given.url ?? given.github) !== undefined;
    if (host.isOneOfSeveral && !isRemote) throw setupFailure(needsRemote(given.name));
    if (path === undefined && root === undefined) {
      return answer(given, isRemote ? await readFromRemote(host, given, account) : null, false);
    }
    const { repo, location } =
      path === undefined ? { repo: given, location: undefined } : await locate(host, given, path);
    const found = readRepoFile(repo, { home: host.home, root });
    if (!location) return answer(repo, found, true);
    const target = repo.into ?? found?.entry?.into ?? location.defaultBranch;
    const repository = await Repository.open(location.path);
    const behind = await findBehind(repository, target);
    const network = savedHosts(repository.config);
    const saved = network.length > 0 && { network };
    return { ...answer(repo, found, true), location: { ...location, ...saved }, behind };
  } catch (error) {
    throw error instanceof SettingsError ? setupFailure(error.message, error) : error;
  }
}

const real = (path: string) => (existsSync(path) ? realpathSync(path) : path);
const isWithin = (folder: string, path: string) => (path + sep).startsWith(real(folder) + sep);
const nameAt = (path: string) => basename(path).replace(/(?<=.)\.git$/, '');

function refuseUnfit(host: Host, path: string): void {
  const remedy = "Give the path of the project's own repo.";
  if (path === parse(path).root) throw setupFailure(`${path} is the whole file system. ${remedy}`);
  if (path === real(homedir())) throw setupFailure(`${path} is the home folder. ${remedy}`);
  const { workspaces, runner } = homeLayout(host.home);
  if (isWithin(workspaces, path) || isWithin(runner, path)) {
    throw setupFailure(`${path} is among Bloom's own worktrees. ${remedy}`);
  }
}

/** A folder inside a repo stands for that repo, with the folder as its `subfolder`. */
async function locate(host: Host, repo: RepoSource, given: string) {
  if (!(isAbsolute(given) || /^~(\/|$)/.test(given)) || given.includes('\0')) {
    throw setupFailure(`Give a full path on Bloom's machine, not ${JSON.stringify(given)}.`);
  }
  const folder = real(resolvePath(sep, given));
  refuseUnfit(host, folder);
  if (!existsSync(folder)) {
    throw setupFailure(`There is nothing at ${folder}. Give the path of a repo that exists.`);
  }
  const place = await repoLocation(folder).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    throw setupFailure(`Bloom cannot open the repo at ${folder}.\n${error.stderr}`, error);
  });
  if (!place) throw setupFailure(`${folder} is not a git repo. \`git init\` makes it one.`);
  const { path, defaultBranch } = place;
  refuseUnfit(host, path);
  const name = repo.name === nameAt(given) ? nameAt(path) : repo.name;
  return {
    repo: { ...repo, name, path, subfolder: repo.subfolder ?? (place.subfolder || undefined) },
    location: { path, defaultBranch, host: host.id, delivery: 'git' as const },
  };
}

/** Takes the one file from the remote's default branch, and leaves the clone for later. */
async function readFromRemote(host: Host, repo: RepoSource, account: string) {
  const { url = '', config: access } = repo.github
    ? await (await host.gitHub({ account })).repo(repo.github).gitAccess()
    : { url: repo.url, config: {} };
  const config = { ...(account !== LOCAL_OWNER && NO_SIGN_IN), ...access };
  const options = { ...NO_TERMINAL, config, signal: AbortSignal.timeout(REMOTE_MS) };
  const remedy = 'Check the URL, and that `git clone` works for it on this machine with no prompt.';

  return withScratchFile((folder) =>
    withRemote({ doing: 'get the repo', remedy }, async () => {
      const clone = (...flags: string[]) => [
        'clone',
        '--quiet',
        '--bare',
        ...flags,
        '--',
        url,
        folder,
      ];
      const slim = clone('--depth=1', '--filter=blob:none');
      const result = await tryGit(dirname(folder), slim, options);
      // A server of plain files can give only the whole repo.
      if (result.stderr.includes('dumb http')) await git(dirname(folder), clone(), options);
      else if (result.exitCode !== 0) throw new GitError(slim, result);

      const listed = await tryGit(folder, ['ls-tree', 'HEAD', '--', CONFIG_FILE]);
      if (!listed.stdout.startsWith('100')) return null;
      const text = await git(folder, ['cat-file', 'blob', `HEAD:${CONFIG_FILE}`], options);
      return parseRepoFile(text, `${repo.name}/${CONFIG_FILE}`);
    }),
  );
}
