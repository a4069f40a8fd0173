import { posix } from 'node:path';
import type { Repo } from '@bloom/contracts';
import type { Redact } from '@bloom/sandbox';
import type { Host } from '../host.ts';
import type { Repository } from '../repository/repository.ts';
import { listTree, type TreeEntry } from '../repository/trees.ts';
import { findCopies } from '../workspaces/copies.ts';

/** One commit, as a model may read it. Every file is found in `entries`, so no path leads outside. */
export interface PinnedCommit {
  repository: Repository;
  commit: string;
  entries: readonly TreeEntry[];
  /** Keeps every line in its place, so give it a whole file and cut afterwards. */
  redact: Redact;
}

/** Says, to the model, what is wrong with its call. */
export class BadCall extends Error {}

interface Pin {
  repo: Repo;
  project?: string;
  commit: string;
}

/** With those of the owner's env files, which may have been committed or pasted somewhere too. */
export async function secretsAround(
  host: Host,
  repository: Repository,
  { repo, project }: Omit<Pin, 'commit'>,
) {
  const secrets = await host.secretsOf(project);
  const { source = repo.path, ...files } = (await findCopies(repository, repo)) ?? { copied: [] };
  await secrets.addWorkspace({ path: source, copiedFrom: source, ...files }, repo);
  return secrets;
}

export async function openCommit(
  host: Host,
  repository: Repository,
  { repo, project, commit }: Pin,
): Promise<PinnedCommit> {
  const secrets = await secretsAround(host, repository, { repo, project });
  const entries = await listTree(repository, commit);
  return { repository, commit, entries, redact: secrets.redactCode };
}

/** As git has it. The repo's top is the empty path. */
export function tidyPath(given = ''): string {
  const path = posix.normalize(given).replace(/^\.?(\/|$)|\/$/g, '');
  if (path === '..' || path.startsWith('../'))
    throw new BadCall(`${given} is outside the repo. Give a path from its top.`);
  return path;
}

export const isUnder = (folder: string, path: string) =>
  folder === '' || path === folder || path.startsWith(`${folder}/`);

/** The file at `path`, or all that the folder holds. */
export function entriesAt({ entries }: PinnedCommit, path: string): TreeEntry[] {
  const found = entries.filter((entry) => isUnder(path, entry.path));
  if (found.length > 0 || path === '') return found;
  const name = posix.basename(path).toLowerCase();
  const alike = entries.filter((entry) => `/${entry.path}`.toLowerCase().endsWith(`/${name}`));
  const paths = alike.slice(0, 5).map((entry) => entry.path);
  const hint = paths.length > 0 ? ` These have that name: ${paths.join(', ')}.` : '';
  throw new BadCall(`This commit has no ${path}.${hint}`);
}
