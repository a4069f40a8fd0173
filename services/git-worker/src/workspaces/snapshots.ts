// In a workspace where a person works, a turn ends with a snapshot: a commit of the files as they
// stand, which is on no branch. Its first parent is the workspace's HEAD, its last is the head of
// the workspace's branch, and its `Bloom-Head` trailer names the branch that was checked out.
import { headsRef } from '../repository/branches.ts';
import { ownRefs } from '../repository/own-refs.ts';
import type { Repository } from '../repository/repository.ts';

export interface Snapshot {
  commit: string;
  head: string;
  checkedOut: string;
}

/** The reflog keeps earlier turns' files, for as long as git keeps any reflog's. */
export async function holdSnapshot(repository: Repository, branch: string, commit: string) {
  await repository.git(['update-ref', '--create-reflog', ownRefs.saved(branch), commit]);
}

/**
 * The snapshot to put back on `branch`, which is at `tip`. One that was taken before someone moved
 * the branch no longer fits, and is given as `outdated`.
 */
export async function findSnapshot(
  repository: Repository,
  branch: string,
  tip: string,
): Promise<{ snapshot?: Snapshot; outdated?: string }> {
  const commit = await repository.resolve(ownRefs.saved(branch));
  if (commit === null || (await repository.contains(tip, commit))) return {};
  const format = '--format=%P%n%(trailers:key=Bloom-Head,valueonly)';
  const about = await repository.git(['rev-list', '-1', '--no-commit-header', format, commit]);
  const [line = '', checkedOut = ''] = about.split('\n');
  const [head = tip, last = head] = line.split(' ');
  return last === tip ? { snapshot: { commit, head, checkedOut } } : { outdated: commit };
}

/** In a new checkout of a snapshot: puts HEAD and the branch back, so that the edits are uncommitted. */
export async function uncommitSnapshot(
  checkout: Repository,
  { head, checkedOut }: Snapshot,
  { branch, base }: { branch: string; base: string },
): Promise<void> {
  await checkout.git(['update-ref', headsRef(branch), base]);
  if (checkedOut !== headsRef(branch)) {
    // The name was written in a sandbox. Where git refuses it, HEAD is detached.
    const isBranch = checkedOut.startsWith(headsRef(''));
    const named = isBranch && (await checkout.try(['update-ref', checkedOut, head])).exitCode === 0;
    if (named) await checkout.git(['symbolic-ref', 'HEAD', checkedOut]);
    else await checkout.git(['update-ref', '--no-deref', 'HEAD', head]);
  }
  await checkout.git(['reset', '--quiet']);
}
