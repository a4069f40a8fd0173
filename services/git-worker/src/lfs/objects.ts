import { createHash, randomUUID } from 'node:crypto';
import { constants, createReadStream } from 'node:fs';
import { copyFile, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type GitOptions, repoLocation } from '@bloom/git';
import { entryAt } from '../disk.ts';
import { NO_TERMINAL, setupFailure, withRemote } from '../failures.ts';
import { attributesMention } from '../repository/attributes.ts';
import { headsRef } from '../repository/branches.ts';
import { ownersVersion } from '../repository/commits.ts';
import { filtersIn } from '../repository/config.ts';
import type { Repository } from '../repository/repository.ts';

/** For a checkout: use what is stored, and leave a pointer rather than go where the tree says. */
export const LFS_OFFLINE = { 'lfs.url': 'file:///dev/null', 'lfs.skipDownloadErrors': 'true' };

type Store = Pick<Repository, 'commonDir' | 'config'>;

const storeOf = ({ commonDir, config }: Store) =>
  resolve(commonDir, config.get('lfs.storage') ?? 'lfs', 'objects');

const objectIn = (store: string, oid: string) => join(store, oid.slice(0, 2), oid.slice(2, 4), oid);

/** Whether the owner has set LFS up, and `commit` keeps files in it. */
export async function usesLfs(repository: Repository, commit: string): Promise<boolean> {
  return (
    filtersIn(repository.config).has('lfs') && attributesMention(repository, commit, 'filter=lfs')
  );
}

/** Runs `git lfs` against the server, which `.lfsconfig` may name only on a person's word. */
export async function transferLfs(
  repository: Repository,
  args: string[],
  options: GitOptions = {},
): Promise<void> {
  const current = await repository.resolve('HEAD:.lfsconfig');
  // Not HEAD's line: on a task's branch, an agent's commits look like a person's.
  const line = current && (await repoLocation(repository.path))?.defaultBranch;
  if (line && current !== (await ownersVersion(repository, headsRef(line), '.lfsconfig'))) {
    throw setupFailure(
      `.lfsconfig in ${repository.path} is not as a person last committed it on ${line}, so Bloom ` +
        `will not use the server that it names. Check the file, and commit an edit to it there.`,
    );
  }
  const remedy = `Check that \`git lfs ${args[0]}\` works in ${repository.path}.`;
  await withRemote({ doing: 'transfer the LFS files', remedy }, () =>
    repository.git(['lfs', ...args], { ...NO_TERMINAL, ...options }),
  );
}

/** Where content that the repo lacks is fetched from. `access` is asked only when some is. */
export interface LfsSource {
  remote: string | null;
  access?: () => Promise<GitOptions['config']>;
}

/** Gives `checkout` the content of `commit`'s LFS files: copies, as a link could be written to. */
export async function lendLfsObjects(
  repository: Repository,
  { commit, checkout, remote, access }: { commit: string; checkout: Store } & LfsSource,
): Promise<void> {
  const listing = await repository.git(['lfs', 'ls-files', '--long', commit]);
  const oids = new Set(listing.match(/^[0-9a-f]{64}/gm));
  const store = storeOf(repository);
  const isStored = (oid: string) => entryAt(objectIn(store, oid)) !== undefined;
  if (remote && ![...oids].every(isStored))
    await transferLfs(repository, ['fetch', remote, commit], { config: await access?.() });
  for (const oid of [...oids].filter(isStored)) {
    await copyObject(objectIn(store, oid), objectIn(storeOf(checkout), oid));
  }
}

/** A bundle carries only pointers, so the content of new LFS files is read from the workspace. */
export async function collectLfsObjects(repository: Repository, workspace: string): Promise<void> {
  const store = join(workspace, '.git', 'lfs', 'objects');
  for (const file of await filesUnder(store, 2)) {
    const oid = basename(file);
    const destination = objectIn(storeOf(repository), oid);
    if (/^[0-9a-f]{64}$/.test(oid) && !entryAt(destination)) await copyObject(file, destination);
  }
}

/** Plain files, `depth` folders down. No link is followed: the folder is an agent's. */
async function filesUnder(path: string, depth: number): Promise<string[]> {
  if (depth < 0) return entryAt(path)?.isFile() ? [path] : [];
  if (!entryAt(path)?.isDirectory()) return [];
  const names = await readdir(path);
  return (await Promise.all(names.map((name) => filesUnder(join(path, name), depth - 1)))).flat();
}

/** Stores the copy only if its content is what its name says. */
async function copyObject(source: string, destination: string): Promise<void> {
  const draft = `${destination}.${randomUUID()}`;
  await mkdir(dirname(destination), { recursive: true });
  await copyFile(source, draft, constants.COPYFILE_FICLONE);
  const hash = createHash('sha256');
  await pipeline(createReadStream(draft), hash);
  await (hash.digest('hex') === basename(destination) ? rename(draft, destination) : rm(draft));
}

/** The file that holds the content of a blob, if that is an LFS pointer whose content is stored. */
export async function lfsContentOf(repository: Repository, blob: string): Promise<string | null> {
  const pointer = await repository.git(['cat-file', 'blob', blob]);
  const [, oid] = /^oid sha256:([0-9a-f]{64})$/m.exec(pointer) ?? [];
  const file = oid && objectIn(storeOf(repository), oid);
  return file && entryAt(file)?.isFile() ? file : null;
}
