import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { GitError, splitNul, tryGit } from '@bloom/git';
import { someOf } from '../failures.ts';
import { lfsContentOf } from '../lfs/objects.ts';
import { ownersCheckout } from '../repository/checkouts.ts';
import type { Repository } from '../repository/repository.ts';
import { listTree, sizesOf, SUBMODULE, type TreeChange } from '../repository/trees.ts';
import { type Finding, pathsOf, type Work } from './rule.ts';

const BLOBS_AT_ONCE = 1000;
/** Up to this, reading the files costs less than starting git to search them. */
const READ_HERE_BYTES = 2e6;
const LFS_POINTER = 'version https://git-lfs.github.com/spec/v1';

/** Looks in every new commit for a known secret, or one of the owner's env files under any name. */
export async function findSecrets(work: Work): Promise<Finding | null> {
  const files = work.written.filter(({ mode }) => mode !== SUBMODULE);
  const places = [...pathsOf(await findCopies(work, files)), ...(await findPastes(work, files))];
  places.push(
    ...(work.workspace?.leakingSubmodules ?? []).map(
      (path) => `the submodule ${path}, whose commits you must make again`,
    ),
  );
  if (places.length === 0) return null;
  return {
    text:
      "A commit holds a secret, or one of the owner's ignored files, such as .env, in " +
      `${someOf([...new Set(places)])}. Read a secret from the environment, and put it in no commit.`,
  };
}

async function findCopies({ repository, repo, tip, copied }: Work, files: TreeChange[]) {
  if (copied.length === 0) return [];
  const checkout = await ownersCheckout(repository, repo.defaultBranch);
  const originals = (checkout === null ? [] : copied.map((path) => join(checkout, path))).filter(
    (file) => statSync(file, { throwIfNoEntry: false })?.size,
  );
  const ids = await repository.git(['hash-object', '--no-filters', '--', ...originals]);
  const suspects = files.filter(({ path, id }) => copied.includes(path) || ids.includes(id));
  if (suspects.length === 0) return [];
  const landed = await listTree(repository, tip);
  return suspects.filter(
    ({ path, id }) =>
      !landed.some((entry) => entry.id === id && (entry.path === path || !copied.includes(path))),
  );
}

async function findPastes({ repository, tip, commits, secrets }: Work, files: TreeChange[]) {
  const known = secrets.unmistakable;
  if (known.length === 0 || commits.length === 0) return [];
  const blobs = [...new Set(files.map(({ id }) => id))];
  const written = await Promise.all(commits.map((commit) => repository.session.read(commit)));
  const messages = written.map((commit) => commit?.content.toString()).join('\n');

  const inLfs = new Map<string, string>();
  for (const blob of await search(repository, [LFS_POINTER], blobs)) {
    const file = await lfsContentOf(repository, blob);
    if (file) inLfs.set(blob, file);
  }

  async function placesOf(values: string[]): Promise<string[]> {
    const holders = new Set(await search(repository, values, blobs));
    for (const [blob, file] of inLfs) if (await fileHolds(file, values)) holders.add(blob);
    const holdsOne = (text: string) => values.some((value) => text.includes(value));
    const found = files.filter(({ id, path }) => holders.has(id) || holdsOne(path));
    return [...pathsOf(found), ...(holdsOne(messages) ? ['its message'] : [])];
  }
  if ((await placesOf(known.flat())).length === 0) return [];

  // One that the target holds is no secret, such as a placeholder left as it was in `.env.example`.
  const secret = [];
  for (const spellings of known) {
    if ((await grep(repository, spellings, [tip])).length === 0) secret.push(...spellings);
  }
  return placesOf(secret);
}

/** Those of the blobs in which any of `values` occurs. */
async function search(repository: Repository, values: string[], blobs: string[]) {
  const sizes = [...(await sizesOf(repository, blobs)).values()];
  if (!(sizes.reduce((sum, size) => sum + size, 0) <= READ_HERE_BYTES))
    return grep(repository, values, blobs);
  const read = await Promise.all(blobs.map((blob) => repository.session.read(blob)));
  return blobs.filter((_, at) => values.some((value) => read[at]?.content.includes(value)));
}

/** The same for blobs of any size, or a whole commit. The values go by stdin, since other users can read arguments. */
async function grep(repository: Repository, values: string[], objects: string[]) {
  const found = [];
  for (let at = 0; values.length > 0 && at < objects.length; at += BLOBS_AT_ONCE) {
    const args = ['grep', '-l', '-z', '-F', '-f', '-', ...objects.slice(at, at + BLOBS_AT_ONCE)];
    found.push(
      splitNul((await repository.ask([...args, '--'], { input: values.join('\n') })) ?? ''),
    );
  }
  return found.flat();
}

async function fileHolds(file: string, values: string[]): Promise<boolean> {
  if (values.length === 0) return false;
  const args = ['grep', '--no-index', '-q', '-F', '-f', '-', '--', basename(file)];
  const result = await tryGit(dirname(file), args, { input: values.join('\n') });
  if (result.exitCode > 1) throw new GitError(args, result);
  return result.exitCode === 0;
}
