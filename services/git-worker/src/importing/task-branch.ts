import { fastForward, settleMove } from '../checkout/fast-forward.ts';
import { branchHead, moveBranch, requireFreeName } from '../repository/branches.ts';
import { holdersOf } from '../repository/checkouts.ts';
import { ownRefs } from '../repository/own-refs.ts';
import type { Repository } from '../repository/repository.ts';

export async function keep(
  repository: Repository,
  branch: string,
  commit: string,
): Promise<string> {
  const ref = ownRefs.kept(branch, commit);
  await repository.moveRefs({ ref, to: commit });
  return ref;
}

/** Holds `head` against gc, and the work before it too if `head` has rewritten that. */
export async function holdWork(repository: Repository, branch: string, head: string) {
  const earlier = await repository.resolve(ownRefs.imported(branch));
  if (earlier && !(await repository.contains(head, earlier))) {
    await keep(repository, branch, earlier);
  }
  await repository.moveRefs({ ref: ownRefs.imported(branch), to: head });
}

/** Brings the task's branch to `head` where that harms no one. Gives what a person should know. */
export async function showWork(
  repository: Repository,
  branch: string,
  head: string,
): Promise<string | null> {
  const from = await branchHead(repository, branch);
  if (from === head) {
    await settleMove(repository, branch);
    return null;
  }
  const leftAlone = (why: string) =>
    `Bloom left ${branch} as it is; the agent's newest work is at ${ownRefs.imported(branch)}. ${why}`;

  if (from === null) {
    await requireFreeName(repository, branch);
    await moveBranch(repository, branch, { from, to: head });
    return null;
  }
  if (await repository.contains(head, from)) {
    const obstacle = await fastForward(repository, branch, { from, to: head });
    return obstacle && leftAlone(obstacle);
  }

  const [holder] = await holdersOf(repository, branch);
  if (holder) return leftAlone(`It is checked out in ${holder.path}, with other commits.`);

  const earlier = await repository.resolve(ownRefs.imported(branch));
  const personCommitted = !earlier || !(await repository.contains(earlier, from));
  if (personCommitted && (await repository.contains(from, head))) return null;

  const ref = await keep(repository, branch, from);
  await moveBranch(repository, branch, { from, to: head });
  return personCommitted
    ? `${branch} had commits that the agent's work does not hold. They are kept at ${ref}.`
    : null;
}
