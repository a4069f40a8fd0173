import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '@bloom/contracts';
import { someOf } from '../failures.ts';
import { ownersCheckout } from '../repository/checkouts.ts';
import type { Repository } from '../repository/repository.ts';
import { listChanges, listTree } from '../repository/trees.ts';

interface Work {
  repo: Repo;
  /** The target's head. What it already holds is not this work's doing. */
  onto: string;
  head: string;
  copied: string[];
}

/** Looks in every new commit for a copied `.env` file, by its path and, if renamed, by content. */
export async function describeLeaks(repository: Repository, work: Work): Promise<string | null> {
  const { onto, head, copied } = work;
  if (copied.length === 0) return null;

  const commits = await repository.git(['rev-list', head, `^${onto}`]);
  const written = await listChanges(repository, ['--stdin', '-m', '--root'], `${commits}\n`);
  const secrets = await blobIdsOf(repository, work);
  const suspects = written.filter(
    ({ status, path, id }) => status !== 'D' && (copied.includes(path) || secrets.has(id)),
  );
  if (suspects.length === 0) return null;

  const landed = await listTree(repository, onto);
  const leaks = suspects.filter(
    ({ path, id }) =>
      !landed.some((entry) => entry.id === id && (entry.path === path || !copied.includes(path))),
  );
  if (leaks.length === 0) return null;
  return (
    `A commit holds ${someOf([...new Set(leaks.map(({ path }) => path))])}, from the owner's ` +
    'ignored .env files. Deleting it in a later commit is not enough: rewrite the branch so that ' +
    'no commit holds it.'
  );
}

/** The ids that the owner's files would have. Nothing is written. */
async function blobIdsOf(repository: Repository, { repo, copied }: Work): Promise<Set<string>> {
  const checkout = await ownersCheckout(repository, repo.defaultBranch);
  const files = (checkout === null ? [] : copied.map((path) => join(checkout, path))).filter(
    (file) => statSync(file, { throwIfNoEntry: false })?.size,
  );
  const ids = await repository.git(['hash-object', '--no-filters', '--', ...files]);
  return new Set(ids.split('\n'));
}
