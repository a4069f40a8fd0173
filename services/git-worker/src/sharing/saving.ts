import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { aggregates, type BlobRef, JobFailure, type Repo, type SharedRepo } from '@bloom/contracts';
import { withScratchFile } from '../disk.ts';
import type { Host } from '../host.ts';
import { transferLfs, usesLfs } from '../lfs/objects.ts';
import { headsRef } from '../repository/branches.ts';
import { Repository } from '../repository/repository.ts';
import { ORIGIN, reach } from './clone.ts';

const LARGEST_BUNDLE_MIB = 512;

const NOT_ON_THE_REMOTE = ['--not', `--remotes=${ORIGIN}`];

interface Work {
  ref: string;
  commit: string;
  branch?: string;
}

/** Gives a ref of Bloom's to every host, by way of the object store. With one host it does nothing. */
export async function saveWork(host: Host, repo: Repo, { ref, commit, branch }: Work) {
  const { shared } = repo;
  if (!shared) return;
  const repository = await Repository.open(repo.path);
  // Until it is saved, catching up takes such a ref for a stray one. So it is set again, with the lock.
  await repository.withLock(async () => {
    await repository.moveRefs({ ref, to: commit });
    const bundle = await storeBundle(host, repository, shared, ref);
    await host.savedWork.put(basename(repo.path), ref, { commit, branch, bundle });
    if (branch !== undefined) await repository.moveRefs({ ref: headsRef(branch), to: commit });
  });
}

/** A bundle carries only pointers. This uploads what they point to, and moves no branch. */
export async function saveLfsFiles(host: Host, { path, shared }: Repo, commit: string) {
  const repository = await Repository.open(path);
  if (!shared || !(await usesLfs(repository, commit))) return;
  // What earlier turns made on other hosts is on the remote already, and need not be here.
  const partly = { 'lfs.allowIncompletePush': 'true' };
  await reach(host, shared, 'send LFS files to', ({ config }) =>
    transferLfs(repository, ['push', ORIGIN, commit], { config: { ...config, ...partly } }),
  );
}

export async function forgetWork(host: Host, repo: Repo, { ref, commit }: Work): Promise<void> {
  if (repo.shared) await host.savedWork.forget(basename(repo.path), ref, commit);
}

async function storeBundle(
  host: Host,
  repository: Repository,
  { project }: SharedRepo,
  ref: string,
): Promise<BlobRef | null> {
  if ((await repository.git(['rev-list', '-1', ref, ...NOT_ON_THE_REMOTE])) === '') return null;
  return withScratchFile(async (file) => {
    await repository.git(['bundle', 'create', '--quiet', file, ref, ...NOT_ON_THE_REMOTE]);
    if ((await stat(file)).size > LARGEST_BUNDLE_MIB * 2 ** 20) {
      const message = `The commits are over ${LARGEST_BUNDLE_MIB} MiB, the most that hosts share. Keep large files in LFS.`;
      throw new JobFailure({ kind: 'work', message });
    }
    return host.store(aggregates.project(project), await readFile(file));
  });
}
