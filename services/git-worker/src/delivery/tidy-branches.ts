import type { JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { branchHead, headsRef } from '../repository/branches.ts';
import { holdersOf } from '../repository/checkouts.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { Repository } from '../repository/repository.ts';
import { unpin } from '../workspaces/records.ts';

export async function tidyBranches(
  { repo, workspace, branches, target }: JobInput<'TidyBranches'>,
  job: JobContext,
): Promise<JobResult<'TidyBranches'>> {
  const repository = await Repository.open(repo.path, job.signal);

  async function deleteIfMerged(ref: string): Promise<boolean> {
    const [head, targetHead] = [
      await repository.resolve(ref),
      await branchHead(repository, target),
    ];
    if (!head || !targetHead || !(await repository.contains(targetHead, head))) return false;
    // With the old value, so that a commit made this instant is not deleted with it.
    await repository.git(['update-ref', '--no-deref', '-d', ref, head]);
    return true;
  }

  return repository.inTurn(async () => {
    const deleted = [];
    for (const branch of branches) {
      if (branch === target || branch === repo.defaultBranch) continue;
      await deleteIfMerged(ownRefs.imported(branch));
      if ((await holdersOf(repository, branch)).length > 0) continue;
      if (await deleteIfMerged(headsRef(branch))) deleted.push(branch);
    }
    await unpin(repository, workspace);
    return { deleted };
  });
}
