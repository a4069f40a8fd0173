import { existsSync, realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { listWorktrees, repoLocation } from '@bloom/git';
import {
  type Config,
  type ConfiguredRepo,
  nearest,
  rootLayout,
  withoutCredentials,
} from '@bloom/settings';
import { configHere } from '../root/config.ts';
import { CliError, UsageError } from '../terminal/index.ts';

export type Root = Config & { root: string };

export interface RepoView {
  name: string;
  url: string | null;
  path: string;
  /** Bloom made it under `repos/`. Otherwise it is a person's checkout, which Bloom never deletes. */
  managed: boolean;
  /** Null where there is no repo at `path`. */
  defaultBranch: string | null;
  worktrees: { branch: string | null; path: string }[];
}

export function openRoot(): Root {
  const config = configHere();
  if (config.root !== null) return { ...config, root: config.root };
  throw new UsageError('There is no bloom.config.yaml here or above. `bloom init` makes one.');
}

export function repoNamed({ repos }: Root, name: string): ConfiguredRepo {
  const repo = repos.find((candidate) => candidate.name === name);
  if (repo) return repo;
  const meant = nearest(
    name,
    repos.map((candidate) => candidate.name),
  );
  const hint = meant ? `Did you mean "${meant}"?` : '`bloom repo list` shows them.';
  throw new CliError(`No repo is called "${name}". ${hint}`);
}

export const realPath = (path: string) => (existsSync(path) ? realpathSync(path) : path);

export const isInside = (path: string, folder: string) =>
  (realPath(path) + sep).startsWith(realPath(folder) + sep);

export async function viewRepo(root: string, repo: ConfiguredRepo): Promise<RepoView> {
  const found = await repoLocation(repo.path);
  // A root is a repo too, so any plain folder in it would otherwise pass for one.
  const place = found?.subfolder && isInside(root, found.path) ? null : found;
  const worktrees = place ? await listWorktrees(repo.path) : [];
  return {
    name: repo.name,
    url: repo.url === undefined ? null : withoutCredentials(repo.url),
    path: repo.path,
    managed: repo.path === rootLayout(root).bareRepo(repo.name),
    defaultBranch: place?.defaultBranch ?? null,
    worktrees: worktrees
      .filter(({ bare, prunable }) => !bare && !prunable)
      .map(({ branch, path }) => ({ branch, path })),
  };
}

export function whyMissing({ url, path, managed }: RepoView): string {
  if (!managed) return `There is no git repo at ${path}. Mend its path in bloom.config.yaml.`;
  if (url) return 'It is not cloned yet. `bloom repo sync` clones it.';
  return 'It is not here, and has no url to clone. Give it a url or a path in bloom.config.yaml.';
}
