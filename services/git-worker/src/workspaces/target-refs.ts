import type { Repo } from '@bloom/contracts';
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

/**
 * Makes `main` and `origin/main` name the commit of `main` that a new checkout is based on, for
 * commands such as `git diff main`. They are the checkout's own refs, and it still has no remote.
 * In a workspace, `follow_targets` of agent-runner's scripts moves them on.
 */
export async function nameTargets(checkout: Repository, heads: TargetHead[]): Promise<void> {
  for (const [name, head] of heads) {
    const fork = await checkout.try(['merge-base', head, 'HEAD']);
    if (fork.stdout === '') continue;
    // git refuses a name that the checkout's own branch has or clashes with, which is then left out.
    for (const ref of [headsRef(name), `refs/remotes/origin/${name}`]) {
      await checkout.try(['update-ref', ref, fork.stdout, '']);
    }
  }
}
