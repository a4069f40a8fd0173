import type { Repo } from '@bloom/contracts';
import { isJustUnder } from '../repository/ancestry.ts';
import { findBranch, headsRef } from '../repository/branches.ts';
import type { Repository } from '../repository/repository.ts';

/** A branch's name and its head in the owner's repo. */
export type TargetHead = [name: string, commit: string];

/**
 * The branches that a command may compare work with: `targets`, the one that the repo's work lands
 * on, and its default. One that does not exist yet has the head of the next, as it will start there.
 */
export async function targetHeads(repository: Repository, repo: Repo, targets: string[] = []) {
  const names = [...new Set([...targets, repo.into ?? repo.defaultBranch, repo.defaultBranch])];
  const heads: TargetHead[] = [];
  for (const [at, name] of names.entries()) {
    const head = await findBranch(repository, repo, ...names.slice(at));
    if (head) heads.push([name, head]);
  }
  return heads;
}

/** git keeps refs as files, so `a` and `a/b` cannot both exist. */
const clash = (one: string, other: string) =>
  `${one}/`.startsWith(`${other}/`) || other.startsWith(`${one}/`);

/**
 * The refs that make `main` and `origin/main` name the commit of `main` that a new checkout is based
 * on, for commands such as `git diff main`. They are the checkout's own, and it still has no remote.
 * In a workspace, `follow_targets` of agent-runner's scripts moves them on.
 */
export async function targetRefs(
  repository: Repository,
  heads: TargetHead[],
  { branch, commit }: { branch: string; commit: string },
): Promise<Map<string, string>> {
  const refs = new Map<string, string>();
  for (const [name, head] of heads) {
    const fork = (await isJustUnder(repository.session, commit, head))
      ? head
      : (await repository.try(['merge-base', head, commit])).stdout;
    for (const ref of fork ? [headsRef(name), `refs/remotes/origin/${name}`] : []) {
      if (![headsRef(branch), ...refs.keys()].some((other) => clash(ref, other)))
        refs.set(ref, fork);
    }
  }
  return refs;
}
