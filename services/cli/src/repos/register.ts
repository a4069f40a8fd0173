import { existsSync, readdirSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { BranchName } from '@bloom/contracts';
import { repoLocation, tryGit } from '@bloom/git';
import {
  cloneUrl,
  type ConfiguredRepo,
  listRepo,
  RepoName,
  resolvePath,
  rootLayout,
  withoutCredentials,
} from '@bloom/settings';
import { CliError, print, tell, UsageError, warn } from '../terminal/index.ts';
import { checkOut } from './check-out.ts';
import { cloneBare, createBare } from './clones.ts';
import { isInside, openRoot, realPath, type RepoView, type Root, viewRepo } from './listed.ts';

export async function clone(source: string, options: { name?: string }): Promise<void> {
  const config = openRoot();
  if (!source.trim()) throw new UsageError('Give a URL, a path, or owner/name on GitHub.');
  const given = cloneUrl(source.trim(), config.gitProtocol, process.cwd());
  const url = withoutCredentials(given);
  const name = checkName(options.name ?? nameFrom(url));
  const listed = listedAs(config, name, (repo) => withoutCredentials(repo.url ?? '') === url);
  const repo = listed ?? { name, url, path: rootLayout(config.root).bareRepo(name) };

  // A clone that was interrupted before it was listed is taken up where it stopped.
  const origin = await tryGit(repo.path, ['config', '--local', 'remote.origin.url']);
  const cloned = withoutCredentials(origin.stdout) === url;
  if (!cloned) {
    refuseOccupied(config.root, name);
    tell(`Cloning ${url}…`);
    await cloneBare(given, repo.path);
  }
  if (!listed) await listRepo(config.root, { name, url });
  if (given !== url)
    warn("The URL's credential is left out of bloom.config.yaml, which is shared.");
  const view = await openDefaultBranch(config.root, repo);
  report(view, listed && cloned ? `${name} is already cloned.` : `Cloned ${name}.`);
}

export async function create(typed: string, { branch }: { branch: string }): Promise<void> {
  const config = openRoot();
  const name = checkName(typed);
  if (!BranchName.safeParse(branch).success) {
    throw new UsageError(`git refuses "${branch}" as a branch's name.`);
  }
  const path = rootLayout(config.root).bareRepo(name);
  const listed = listedAs(config, name, (repo) => repo.path === path && !repo.url);
  refuseOccupied(config.root, name);
  await createBare(branch, path);
  if (!listed) await listRepo(config.root, { name });
  report(await openDefaultBranch(config.root, { name, path }), `Created ${name}.`);
}

export async function add(typed: string, options: { name?: string }): Promise<void> {
  const config = openRoot();
  const folder = resolvePath(process.cwd(), typed);
  const place = await repoLocation(folder);
  if (!place) {
    throw new UsageError(`There is no git repo at ${folder}. For a URL, use \`bloom repo clone\`.`);
  }
  if (place.subfolder) {
    throw new UsageError(`${folder} is a folder inside the repo ${place.path}. Name a repo's top.`);
  }
  const same = config.repos.find((repo) => realPath(repo.path) === place.path);
  if (same && (options.name ?? same.name) !== same.name) {
    throw new CliError(`${place.path} is already listed, as ${same.name}.`);
  }
  if (same) return report(await viewRepo(config.root, same), `${same.name} is already listed.`);

  const name = checkName(options.name ?? nameFrom(place.path));
  listedAs(config, name, () => false);
  const inRoot = isInside(place.path, config.root);
  const path = inRoot ? `./${relative(realPath(config.root), place.path)}` : place.path;
  await listRepo(config.root, { name, path });
  report(
    await viewRepo(config.root, { name, path: place.path }),
    `Added ${name}, where it stands.`,
  );
}

/** Gives the default branch its worktree. */
export async function openDefaultBranch(root: string, repo: ConfiguredRepo): Promise<RepoView> {
  const { defaultBranch } = await viewRepo(root, repo);
  if (defaultBranch) await checkOut({ root, repo, defaultBranch, branch: defaultBranch });
  return viewRepo(root, repo);
}

function nameFrom(url: string): string {
  const last = basename(url.replace(/\/?(\.git)?\/*$/, '')).replace(/^.*:/, '');
  return last.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-').replace(/^[.-]+/, '');
}

function checkName(name: string): string {
  const { data, error } = RepoName.safeParse(name);
  if (data) return data;
  throw new UsageError(`"${name}" cannot name a repo. ${error?.issues[0]?.message}.`);
}

/** The repo that is listed under a name, if it is the one that is meant. Another is refused. */
function listedAs(config: Root, name: string, isMeant: (repo: ConfiguredRepo) => boolean) {
  const listed = config.repos.find((repo) => repo.name.toLowerCase() === name.toLowerCase());
  if (!listed || isMeant(listed)) return listed;
  const source = withoutCredentials(listed.url ?? listed.path);
  throw new CliError(`The name ${listed.name} is taken by ${source}. Choose another name.`);
}

export function refuseOccupied(root: string, name: string): void {
  const folder = rootLayout(root).repoFolder(name);
  if (!existsSync(folder) || readdirSync(folder).length === 0) return;
  throw new CliError(`${folder} already holds files. Move them, or choose another name.`);
}

function report(view: RepoView, headline: string): void {
  const folders = view.worktrees.map(({ branch, path }) => `  ${branch ?? '(detached)'}: ${path}`);
  print(view, [headline, ...folders].join('\n'));
}
