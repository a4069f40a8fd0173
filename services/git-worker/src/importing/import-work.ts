import type { JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { takenIn } from '../delivery/plain-git/catching-up.ts';
import { markedMerge } from '../delivery/plain-git/merging.ts';
import { setupFailure } from '../failures.ts';
import { passGate } from '../gate/gate.ts';
import { fetchIfConnected } from '../github/upstream.ts';
import type { Host } from '../host.ts';
import { collectLfsObjects } from '../lfs/objects.ts';
import { branchHead, findBranch, startingPoint } from '../repository/branches.ts';
import { writeScratchCommit } from '../repository/commits.ts';
import { Repository } from '../repository/repository.ts';
import { targetFor } from '../repository/rewrites.ts';
import { forkOf, holdsWork } from '../repository/squashes.ts';
import { listChanges } from '../repository/trees.ts';
import { workspacesOn } from '../workspaces/records.ts';
import { noteTarget } from '../workspaces/seen-of-target.ts';
import { holdSnapshot } from '../workspaces/snapshots.ts';
import { unbundle } from './bundle.ts';
import { readDesignDocs } from './design-docs.ts';
import { differenceFrom } from './difference.ts';
import { holdWork, showWork } from './task-branch.ts';

export async function importWork(
  host: Host,
  input: JobInput<'ImportWork'>,
  job: JobContext,
): Promise<JobResult<'ImportWork'>> {
  const { repo, branch, target, work, copied } = input;
  if (work && [target, repo.defaultBranch].includes(branch)) {
    throw setupFailure(`An agent's work reaches ${branch} only through the merge queue.`);
  }
  const repository = await Repository.open(repo.path, job.signal);
  const own = work ? work.head : await branchHead(repository, branch);
  if (own === null && !input.onward) return { imported: null };

  // Work with no bundle may be a person's, pushed to GitHub.
  await fetchIfConnected(host, repo, job, work?.bundle === null ? [work.head] : []);
  const records = await workspacesOn(repository, branch);
  if (work) {
    await unbundle(repository, work);
    for (const { path } of records) await collectLfsObjects(repository, path);
  }

  const carried = await findCarried(repository, input, own);
  const head = carried?.head ?? own;
  if (head === null) return { imported: null };

  const tip = await repository.withLock(() => startingPoint(repository, carried ?? input));
  const course = carried ? { branch: target, target: carried.target } : { branch, target };
  await noteTarget(host, repository, { repo, tip, ...course });
  const onto = await targetFor(repository, course, { head, tip });
  const fork = await forkOf(repository, onto, head);
  const other = await takenIn(repository, repo, input.takesIn, head);
  const merge = fork && other && (await gitsOwnMerge(repository, fork, other));
  const base = (merge && other) ?? fork ?? onto;
  const checkedIn = carried ? await workspacesOn(repository, target) : records;
  const { diff, verdict, hide, redactCode } = await passGate(host, job, {
    ...{ repository, repo, ...course, tip, onto: merge ?? onto, base: merge ?? fork, head },
    copied: [...copied, ...checkedIn.flatMap(({ withheld = [] }) => withheld)],
    workspace: work,
    allowed: input.allowed ?? [],
  });

  // Work that may not be shown gets no ref, and stays in its workspace: a ref could be pushed.
  if (work && diff) {
    const notice = await repository.withLock(async () => {
      const committed = work.branchHead ?? work.head;
      const shown = await showWork(repository, branch, committed);
      await holdWork(repository, branch, committed);
      if (work.branchHead) await holdSnapshot(repository, branch, work.head);
      return shown;
    });
    if (notice) await job.report('branch', { type: 'PostNotice', data: { text: notice } });
  }

  const changes = await listChanges(repository, merge ?? base, head);
  const files = changes.slice(0, 200).map(({ path }) => hide(path));
  const stored = await host.store(job.aggregate, diff ?? `No diff was made. ${verdict.unsafe}`);
  const docs = input.withDocs
    ? await host.store(
        job.aggregate,
        await readDesignDocs(repository, base, repo.subfolder, redactCode),
      )
    : undefined;
  const difference =
    input.approved && diff
      ? await differenceFrom(repository, input.approved, { base, head }, hide)
      : undefined;
  return {
    imported: {
      head,
      base,
      diff: stored,
      files,
      ...verdict,
      docs,
      carried: carried ? true : undefined,
      difference,
    },
  };
}

/** What git makes of a merge by itself, conflict markers and all. What differs from it is the agent's doing. */
async function gitsOwnMerge(repository: Repository, ours: string, theirs: string) {
  const tree = await markedMerge(repository, ours, theirs);
  return writeScratchCommit(repository, {
    tree,
    parents: [ours, theirs],
    message: 'An unfinished merge\n',
  });
}

/** A person who does a task that names a branch commits there, and not on the task's own. */
async function findCarried(
  repository: Repository,
  { repo, target, onward, work }: JobInput<'ImportWork'>,
  own: string | null,
) {
  if (!onward) return;
  const head = await findBranch(repository, repo, target);
  if (head === null || (!work && own && !(await holdsWork(repository, head, own)))) return;
  return { repo, head, target: onward, base: repo.defaultBranch };
}
