import type { Behind, JobInput, JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { fastForward } from '../checkout/fast-forward.ts';
import { branchHead, headsRef } from '../repository/branches.ts';
import { Repository } from '../repository/repository.ts';

/** How far a branch is behind the one that it tracks, as that was last fetched. Null if it is not. */
export async function findBehind(repository: Repository, branch: string): Promise<Behind | null> {
  const own = headsRef(branch);
  const listed = await repository.git(['for-each-ref', '--format=%(refname) %(upstream)', own]);
  const [, tracked] =
    listed
      .split('\n')
      .map((line) => line.split(' '))
      .find(([ref]) => ref === own) ?? [];
  const commit = tracked?.startsWith('refs/remotes/') ? await repository.resolve(tracked) : null;
  if (!tracked || !commit) return null;
  const counts = await repository.git([
    'rev-list',
    '--left-right',
    '--count',
    `${own}...${commit}`,
  ]);
  const [ahead = 0, commits = 0] = counts.split('\t').map(Number);
  const upstream = tracked.slice('refs/remotes/'.length);
  return commits === 0 ? null : { branch, upstream, commit, commits, ahead };
}

export async function compareUpstream(
  { repo, branch: wanted, base, update }: JobInput<'CompareUpstream'>,
  job: JobContext,
): Promise<JobResult<'CompareUpstream'>> {
  const repository = await Repository.open(repo.path, job.signal);
  return repository.withLock(async () => {
    const branch = (await branchHead(repository, wanted)) ? wanted : base;
    const from = await branchHead(repository, branch);
    const behind = await findBehind(repository, branch);
    if (!update || !from || !behind || behind.ahead > 0) return { behind };
    const obstacle = await fastForward(repository, branch, { from, to: behind.commit });
    return { behind: obstacle ? { ...behind, obstacle } : null };
  });
}
