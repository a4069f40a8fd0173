import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '@bloom/contracts';
import { splitNul } from '@bloom/git';
import { secretsIn, variablesIn } from '@bloom/sandbox';
import { someOf } from '../failures.ts';
import { ownersCheckout } from '../repository/checkouts.ts';
import type { Repository } from '../repository/repository.ts';
import { listChanges, listTree, SUBMODULE, type TreeChange } from '../repository/trees.ts';

/** A shorter value, such as the password `postgres`, turns up in honest code. */
const SHORTEST_VALUE = 16;

const BLOBS_AT_ONCE = 1000;

interface Work {
  repo: Repo;
  /** The target's head. What it already holds is not this work's doing. */
  onto: string;
  head: string;
  copied: string[];
}

/** Looks in every new commit for a copied `.env` file, under any name, or a secret out of one. */
export async function describeLeaks(repository: Repository, work: Work): Promise<string | null> {
  const { onto, head, copied } = work;
  if (copied.length === 0) return null;

  const commits = await repository.git(['rev-list', head, `^${onto}`]);
  const changes = await listChanges(repository, ['--stdin', '-m', '--root'], `${commits}\n`);
  const written = changes.filter(({ status, mode }) => status !== 'D' && mode !== SUBMODULE);
  const originals = await findOriginals(repository, work);
  const leaks = [
    ...(await findCopies(repository, work, written, originals)),
    ...(await findPastes(repository, work, written, originals)),
  ];
  if (leaks.length === 0) return null;
  return (
    "A commit holds one of the owner's ignored .env files, or a secret out of one, in " +
    `${someOf([...new Set(leaks.map(({ path }) => path))])}. Deleting it in a later commit is ` +
    'not enough: rewrite the branch so that no commit holds it.'
  );
}

async function findOriginals(repository: Repository, { repo, copied }: Work): Promise<string[]> {
  const checkout = await ownersCheckout(repository, repo.defaultBranch);
  return (checkout === null ? [] : copied.map((path) => join(checkout, path))).filter(
    (file) => statSync(file, { throwIfNoEntry: false })?.size,
  );
}

async function findCopies(
  repository: Repository,
  { onto, copied }: Work,
  written: TreeChange[],
  originals: string[],
) {
  const ids = (await repository.git(['hash-object', '--no-filters', '--', ...originals])).split(
    '\n',
  );
  const suspects = written.filter(({ path, id }) => copied.includes(path) || ids.includes(id));
  if (suspects.length === 0) return [];
  const landed = await listTree(repository, onto);
  return suspects.filter(
    ({ path, id }) =>
      !landed.some((entry) => entry.id === id && (entry.path === path || !copied.includes(path))),
  );
}

async function findPastes(
  repository: Repository,
  { onto }: Work,
  written: TreeChange[],
  originals: string[],
) {
  const values = originals
    .flatMap((file) => secretsIn(variablesIn(readFileSync(file, 'utf8'))))
    .flatMap((value) => value.split('\n').map((line) => line.trim()))
    .filter((line) => line.length >= SHORTEST_VALUE && !line.startsWith('-----'));
  const blobs = [...new Set(written.map(({ id }) => id))];
  if ((await search(repository, values, blobs)).length === 0) return [];

  // Such as a placeholder, left as it was in `.env.example`.
  const secret = [];
  for (const value of values) {
    if ((await search(repository, [value], [onto])).length === 0) secret.push(value);
  }
  const holders = new Set(await search(repository, secret, blobs));
  return written.filter(({ id }) => holders.has(id));
}

/** Where any of `values` occurs. They go by stdin, since other users can read arguments. */
async function search(repository: Repository, values: string[], objects: string[]) {
  const found = [];
  for (let at = 0; values.length > 0 && at < objects.length; at += BLOBS_AT_ONCE) {
    const args = [
      'grep',
      '-l',
      '-z',
      '-F',
      '-f',
      '-',
      ...objects.slice(at, at + BLOBS_AT_ONCE),
      '--',
    ];
    found.push(splitNul((await repository.ask(args, { input: values.join('\n') })) ?? ''));
  }
  return found.flat();
}
