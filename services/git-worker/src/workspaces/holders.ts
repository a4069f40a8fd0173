import type { HostInput, HostResult } from '@bloom/contracts';
import { fetchIfConnected } from '../github/upstream.ts';
import type { Host } from '../host.ts';
import { branchHead, findBranch, headsRef } from '../repository/branches.ts';
import { ownersCheckout } from '../repository/checkouts.ts';
import { Repository } from '../repository/repository.ts';
import { findSnapshot } from './snapshots.ts';

/** The newest. A commit that only an older ref holds is taken to be at stake. */
const MOST_REFS = 2000;

/** What in a repo would still hold a workspace's commits, were the workspace gone. */
export async function findHolders(
  host: Host,
  { repo, branch, target, aggregate }: HostInput<'FindHolders'>,
): Promise<HostResult<'FindHolders'>> {
  await fetchIfConnected(host, repo, { aggregate });
  const repository = await Repository.open(repo.path);
  const refs = await repository.git([
    'for-each-ref',
    '--sort=-creatordate',
    `--count=${MOST_REFS}`,
    '--format=%(objectname) %(refname)',
    ...['refs/heads', 'refs/remotes', 'refs/tags'],
  ]);
  const targetHead = await findBranch(repository, repo, target);
  const others = refs.split('\n').flatMap((line) => {
    const [object, ref] = line.split(' ');
    return object && ref !== headsRef(branch) ? object : [];
  });
  const head = await branchHead(repository, branch);
  const saved = head === null ? undefined : await findSnapshot(repository, branch, head);
  return {
    branchHead: head,
    snapshot: saved?.snapshot?.commit,
    target: targetHead,
    others: [...new Set([...(targetHead ? [targetHead] : []), ...others])],
    checkout: await ownersCheckout(repository, repo.defaultBranch),
  };
}
