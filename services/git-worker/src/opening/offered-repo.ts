import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, parse, sep } from 'node:path';
import type { HostInput, HostResult } from '@bloom/contracts';
import { repoLocation } from '@bloom/git';
import { homeLayout, loadConfig, readEnvironment, resolvePath } from '@bloom/settings';
import { setupFailure } from '../failures.ts';
import type { Host } from '../host.ts';

const NO_INIT = 'Bloom never runs `git init` for you: give the path of a repo that exists.';

const real = (path: string) => (existsSync(path) ? realpathSync(path) : path);
const isWithin = (folder: string, path: string) => (path + sep).startsWith(real(folder) + sep);

function refuseUnfit(host: Host, path: string): void {
  const remedy = "Give the path of the project's own repo.";
  if (path === parse(path).root) throw setupFailure(`${path} is the whole file system. ${remedy}`);
  if (path === real(homedir())) throw setupFailure(`${path} is the home folder. ${remedy}`);
  const { workspaces, runner } = homeLayout(host.home);
  if (isWithin(workspaces, path) || isWithin(runner, path)) {
    throw setupFailure(`${path} is among Bloom's own worktrees. ${remedy}`);
  }
}

/** Checks a path that a program, and not a person, would make a project of. Changes nothing. */
export async function inspectOfferedRepo(
  host: Host,
  { path: given }: HostInput<'InspectRepo'>,
): Promise<HostResult<'InspectRepo'>> {
  if (!(isAbsolute(given) || /^~(\/|$)/.test(given)) || given.includes('\0')) {
    throw setupFailure(`Give a full path on Bloom's machine, not ${JSON.stringify(given)}.`);
  }
  const folder = real(resolvePath(sep, given));
  refuseUnfit(host, folder);
  if (!existsSync(folder)) throw setupFailure(`There is nothing at ${folder}. ${NO_INIT}`);
  const place = await repoLocation(folder);
  if (!place) throw setupFailure(`${folder} is not a git repo. ${NO_INIT}`);
  if (place.subfolder !== '') {
    throw setupFailure(`${folder} is only a folder in the repo at ${place.path}. ${NO_INIT}`);
  }
  const { path } = place;
  refuseUnfit(host, path);

  // Only what runs in the sandbox: nobody has looked at what else this config would grant.
  const { repos } = loadConfig({ cwd: path, env: readEnvironment({ BLOOM_HOME: host.home }) });
  const entry = repos.find((repo) => real(repo.path) === path);
  const name = entry?.name ?? basename(path).replace(/(?<=.)\.git$/, '');
  return { name, path, setup: entry?.setup, verify: entry?.verify };
}
