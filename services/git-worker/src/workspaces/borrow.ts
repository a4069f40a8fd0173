import { existsSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { git } from '@bloom/git';
import { lendLfsObjects, LFS_OFFLINE, type LfsSource, usesLfs } from '../lfs/objects.ts';
import { emptyTree, identityIn } from '../repository/commits.ts';
import { LFS_FILTER } from '../repository/config.ts';
import { Repository } from '../repository/repository.ts';
import { readExcludes } from '../rules/excludes.ts';

/** An empty repo in `folder`, with `like`'s kind of ids and no hook from the user's template. */
export async function initLike(like: Repository, folder: string): Promise<Repository> {
  const format = like.config.get('extensions.objectformat') ?? 'sha1';
  await git(folder, ['init', '--quiet', '--template=', `--object-format=${format}`]);
  await mkdir(join(folder, '.git', 'info'));
  return Repository.open(folder, like.signal);
}

/**
 * What `git clone --shared` makes, step by step: the command itself stops sharing when the repo is
 * shallow, and leaves a remote, the owner's branch and a reflog that names both.
 */
export async function borrowingCheckout(
  repository: Repository,
  folder: string,
  { branch, commit, ...source }: { branch: string; commit: string } & LfsSource,
): Promise<Repository> {
  const checkout = await initLike(repository, folder);
  const objects = join(repository.commonDir, 'objects');
  await writeFile(join(checkout.gitDir, 'objects', 'info', 'alternates'), `${objects}\n`);
  const shallow = join(repository.commonDir, 'shallow');
  if (existsSync(shallow)) await copyFile(shallow, join(checkout.gitDir, 'shallow'));
  await writeFile(join(checkout.gitDir, 'info', 'exclude'), await readExcludes(repository));

  // Builds often take their version from `git describe`.
  const format = '--format=create %(refname) %(objectname)';
  const tags = await repository.git(['for-each-ref', format, 'refs/tags']);
  if (tags !== '') await checkout.git(['update-ref', '--stdin'], { input: `${tags}\n` });

  // A partial clone fetches files as they are read, which a borrower cannot do for itself.
  if ([...repository.config.keys()].some((key) => /\.(promisor|partialclone)$/.test(key))) {
    await repository.git(['diff-tree', '-r', '--shortstat', await emptyTree(repository), commit]);
  }

  const lfs = await usesLfs(repository, commit);
  if (lfs) await lendLfsObjects(repository, { commit, checkout, ...source });

  // A sandbox hides the user's own git config.
  const settings = { ...identityIn(repository), ...(lfs && LFS_FILTER) };
  for (const setting of Object.entries(settings)) await checkout.git(['config', '--', ...setting]);

  await checkout.git(['checkout', '--quiet', '-b', branch, commit, '--'], {
    config: { ...LFS_OFFLINE, ...settings },
  });
  return checkout;
}
