import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '@bloom/contracts';
import { splitNul } from '@bloom/git';
import { entryAt, staysInside } from '../disk.ts';
import { NO_TERMINAL, withRemote } from '../failures.ts';
import { lendLfsObjects, LFS_OFFLINE, usesLfs } from '../lfs/objects.ts';
import { headsRef } from '../repository/branches.ts';
import { ownersVersion } from '../repository/commits.ts';
import { signInFor } from '../repository/config.ts';
import { remoteOf } from '../repository/remotes.ts';
import { Repository } from '../repository/repository.ts';
import { listTree, SUBMODULE } from '../repository/trees.ts';
import { initLike } from './borrow.ts';

/** Whose word is taken for where submodules come from. */
interface Authority {
  repository: Repository;
  /** The revision on whose line `.gitmodules` is read. */
  line: string;
  /** What relative URLs start from. */
  url: string;
  /** The git directory under which the owner's own copies lie, if not the repository's. */
  copies?: string;
  /** Settings that keep the machine's sign-in from another account's repo. */
  signIn: Record<string, string>;
}

interface Submodule {
  name: string;
  /** Its address as `.gitmodules` has it, and as Bloom reaches it. */
  named: string | undefined;
  url: string;
  /** Where the owner's copy would be. */
  copy: string;
  /** `update = none`: often one that is private, and that the project builds without. */
  optional: boolean;
}

/**
 * Checks out each submodule, nested ones too, and gives the paths of those that no person named.
 * `git submodule update` would take the owner's credentials to any URL that an agent had written.
 */
export async function checkOutSubmodules(
  checkout: Repository,
  authority: Authority,
): Promise<string[]> {
  const links = (await listTree(checkout, 'HEAD')).filter(({ mode }) => mode === SUBMODULE);
  if (links.length === 0) return [];
  const { repository, line } = authority;
  const known = await readSubmodules(
    authority,
    await ownersVersion(repository, line, '.gitmodules'),
  );

  const unknown = [];
  for (const { id: commit, path } of links) {
    const submodule = known.get(path);
    if (submodule?.optional) continue;
    const folder = join(checkout.path, path);
    if (!submodule || !staysInside(checkout.path, path) || !entryAt(folder)?.isDirectory()) {
      unknown.push(path);
      continue;
    }
    const inner = await initLike(checkout, folder);
    await fetchCommit(inner, submodule, commit, authority);
    await inner.git(['checkout', '--quiet', '--detach', commit], { config: LFS_OFFLINE });
    await checkout.git(['config', `submodule.${submodule.name}.active`, 'true']);

    const { url, copy: copies } = submodule;
    const nested = await checkOutSubmodules(inner, {
      repository: inner,
      line: commit,
      url,
      copies,
      signIn: authority.signIn,
    });
    unknown.push(...nested.map((name) => `${path}/${name}`));
  }
  return unknown;
}

/** The owner's word on a repo's own submodules. */
export const authorityOf = (repository: Repository, repo: Repo): Authority => ({
  repository,
  signIn: signInFor(repository.config),
  line: headsRef(repo.defaultBranch),
  url: repository.config.get(`remote.${remoteOf(repository, repo.remote)}.url`) ?? repository.path,
});

/** Those of one `.gitmodules`, by path. The owner's config outranks the file, as it does in git. */
export async function readSubmodules(
  authority: Authority,
  blob: string | null,
): Promise<Map<string, Submodule>> {
  const { repository, copies = repository.commonDir } = authority;
  const listing = blob ? await repository.git(['config', '-z', '--list', '--blob', blob]) : '';
  const file = new Map(splitNul(listing).map((entry) => entry.split('\n') as [string, string]));

  const submodules = new Map<string, Submodule>();
  for (const [key, path] of file) {
    const name = /^submodule\.(.+)\.path$/.exec(key)?.[1];
    const setting = (word: string) =>
      repository.config.get(`submodule.${name}.${word}`) ?? file.get(`submodule.${name}.${word}`);
    const url = setting('url');
    if (name === undefined || url === undefined || name.split('/').includes('..')) continue;
    const copy = join(copies, 'modules', name);
    const optional = setting('update') === 'none';
    submodules.set(path, {
      name,
      named: file.get(`submodule.${name}.url`),
      url: absoluteUrl(authority.url, url),
      copy,
      optional,
    });
  }
  return submodules;
}

/** As git reads `../other.git`: beside the superproject, be that a URL, `host:path` or a folder. */
export function absoluteUrl(base: string, url: string): string {
  const [, step, rest = ''] = /^(\.\.?)\/(.*)/s.exec(url) ?? [];
  if (step === undefined) return url;
  const folder = base.replace(/\/?$/, base.endsWith(':') ? '' : '/');
  const next = step === '..' ? folder.replace(/[^/:]+\/$/, '') : folder;
  return /^\.\.?\//.test(rest) ? absoluteUrl(next, rest) : next + rest;
}

/** One commit and no history, from the owner's copy where that has it. The URL is not recorded. */
async function fetchCommit(
  inner: Repository,
  { name, url, copy }: Submodule,
  commit: string,
  { signIn }: Authority,
) {
  const owners = existsSync(copy) ? await Repository.open(copy, inner.signal) : null;
  const source = owners && (await owners.resolve(`${commit}^{commit}`)) ? copy : url;
  const args = [
    'fetch',
    '--quiet',
    '--depth=1',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
  ];
  const remedy = 'Check that `git submodule update --init --recursive` works in your checkout.';
  // As for git's own submodules, only the common protocols; a local path only from the owner's copy.
  const env = source === copy ? undefined : { GIT_PROTOCOL_FROM_USER: '0' };
  await withRemote({ doing: `get commit ${commit} of the submodule ${name}`, remedy }, () =>
    inner.git([...args, '--', source, commit], {
      ...NO_TERMINAL,
      env,
      config: { ...signIn, 'protocol.version': '2' },
    }),
  );
  if (owners && source === copy && (await usesLfs(owners, commit))) {
    await lendLfsObjects(owners, { commit, remote: null, checkout: inner });
  }
}
