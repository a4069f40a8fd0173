import type { JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import type { Host } from '../host.ts';
import { branchHead, gitHubHead, headsRef } from '../repository/branches.ts';
import { holdersOf } from '../repository/checkouts.ts';
import { ownRefs } from '../repository/own-refs.ts';
import { Repository } from '../repository/repository.ts';
import { holdsWork } from '../repository/squashes.ts';
import { forgetWork } from '../sharing/saving.ts';
import { unpin } from '../workspaces/records.ts';

export async function tidyBranches(
  host: Host,
  { repo, workspace, branches, target, merged, withSnapshot }: JobInput<'TidyBranches'>,
  job: JobContext,
): Promise<JobResult<'TidyBranches'>> {
  const repository = await Repository.open(repo.path, job.signal);

  async function isSafe(commit: string): Promise<boolean> {
    const holders = [
      await branchHead(repository, target),
      await gitHubHead(repository, repo, target),
      merged && (await repository.resolve(`${merged}^{commit}`)),
    ];
    for (const holder of holders) {
      if (holder && (await holdsWork(repository, holder, commit))) return true;
    }
    return false;
  }

  async function deleteIfMerged(ref: string): Promise<boolean> {
    const head = await repository.resolve(ref);
    if (!head || !(await isSafe(head))) return false;
    // With the old value, so that a commit made this instant is not deleted with it.
    await repository.moveRefs({ ref, to: null, from: head });
    await forgetWork(host, repo, { ref, commit: head });
    return true;
  }

  async function forgetTargets(branch: string): Promise<void> {
    const format = '--format=%(refname) %(objectname)';
    const records = await repository.git(['for-each-ref', format, ownRefs.seenFor(branch)]);
    for (const [ref, commit] of records.split('\n').map((line) => line.split(' '))) {
      if (!ref || !commit) continue;
      await repository.moveRefs({ ref, to: null });
      await forgetWork(host, repo, { ref, commit });
    }
  }

  return repository.withLock(async () => {
    const deleted = [];
    for (const branch of branches) {
      if (branch === target || branch === repo.defaultBranch) continue;
      await deleteIfMerged(ownRefs.imported(branch));
      await deleteIfMerged(ownRefs.pushedByOthers(branch));
      if ((await holdersOf(repository, branch)).length > 0) continue;
      const saved = ownRefs.saved(branch);
      const snapshot = await repository.resolve(saved);
      if (snapshot && !withSnapshot && !(await isSafe(snapshot))) continue;
      if (await deleteIfMerged(headsRef(branch))) deleted.push(branch);
      if (deleted.includes(branch) || !(await branchHead(repository, branch)))
        await forgetTargets(branch);
      if (snapshot && deleted.includes(branch)) {
        await repository.moveRefs({ ref: saved, to: null, from: snapshot });
        await forgetWork(host, repo, { ref: saved, commit: snapshot });
      }
    }
    await unpin(repository, workspace);
    return { deleted };
  });
}
