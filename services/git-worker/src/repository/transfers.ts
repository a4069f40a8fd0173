import { GitError, type GitOptions } from '@bloom/git';
import { headsRef } from './branches.ts';
import type { Repository } from './repository.ts';

export const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-recurse-submodules',
  '--no-write-fetch-head',
];
export const PUSH = [
  'push',
  '--porcelain',
  '--no-follow-tags',
  '--no-signed',
  '--recurse-submodules=no',
];

/** `from` null means that the branch must not exist. */
export interface Move {
  branch: string;
  from: string | null;
  to: string;
}

/** Moves a remote's branch only if it is still at `from`. Gives why the remote would not, or null. */
export async function pushWithLease(
  repository: Repository,
  remote: string,
  { branch, from, to }: Move,
  options: GitOptions,
): Promise<string | null> {
  const ref = headsRef(branch);
  const args = [...PUSH, `--force-with-lease=${ref}:${from ?? ''}`, '--', remote, `${to}:${ref}`];
  const result = await repository.try(args, options);
  if (result.exitCode === 0) return null;
  const verdict = /^!\t\S+\t(.*)$/m.exec(result.stdout)?.[1];
  if (!verdict?.includes('rejected]')) throw new GitError(args, result);
  const said = result.stderr.match(/^remote: .*\S/gm) ?? [];
  return [verdict, ...said.slice(-10)].join('\n');
}
