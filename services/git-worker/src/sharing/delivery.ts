import type { Repo, SharedRepo } from '@bloom/contracts';
import type { Delivery } from '../delivery/delivery.ts';
import { buildCandidate } from '../delivery/plain-git/build-candidate.ts';
import { setupFailure } from '../failures.ts';
import type { Host } from '../host.ts';
import { branchHead, startingPoint } from '../repository/branches.ts';
import { Repository } from '../repository/repository.ts';
import { type Move, pushWithLease } from '../repository/transfers.ts';
import { catchUp } from './catch-up.ts';
import { ORIGIN, reach, REMOTE_BRANCHES } from './clone.ts';

/** A shared repo's branches are its remote's, so a change lands by a push. Catch up first. */
export function sharedDelivery(host: Host, shared: SharedRepo): Delivery {
  return {
    async buildCandidate(destination, changes, job) {
      await ensureOnRemote(host, shared, destination);
      return buildCandidate(destination, changes, job);
    },

    async advanceBranch({ repo, target, from, to }, job) {
      const repository = await Repository.open(repo.path, job.signal);
      const theirs = await repository.resolve(REMOTE_BRANCHES + target);
      if (theirs && (await repository.contains(theirs, to))) return { outcome: 'advanced' };
      if ((await branchHead(repository, target)) !== from) return { outcome: 'moved' };
      // `from` may be saved work that the remote has never had.
      if (theirs && !(await repository.contains(to, theirs))) {
        throw setupFailure(`${target} in ${shared.url} has commits that Bloom's ${target} lacks.`);
      }
      await push(host, shared, repository, { branch: target, from: theirs, to });
      const head = await branchHead(repository, target);
      return { outcome: head && (await repository.contains(head, to)) ? 'advanced' : 'moved' };
    },
  };
}

/** Makes a target that does not exist, on the remote, so that every host starts from one commit. */
export async function ensureOnRemote(
  host: Host,
  shared: SharedRepo,
  destination: { repo: Repo; target: string; base: string },
): Promise<void> {
  const { repo, target } = destination;
  const repository = await Repository.open(repo.path);
  if (await branchHead(repository, target)) return;
  const to = await repository.withLock(() => startingPoint(repository, destination));
  await push(host, shared, repository, { branch: target, from: null, to });
}

/** Losing a race is no failure: the caller reads where the branch has gone. */
async function push(host: Host, shared: SharedRepo, repository: Repository, move: Move) {
  const { branch, from } = move;
  const refusal = await reach(host, shared, `push ${branch} to`, (options) =>
    pushWithLease(repository, ORIGIN, move, options),
  );
  await catchUp(host, repository.path, shared);
  if (refusal === null || (await repository.resolve(REMOTE_BRANCHES + branch)) !== from) return;
  throw setupFailure(
    `${shared.url} refused Bloom's push to ${branch}. With several hosts, changes land on the ` +
      `remote: let Bloom push there, use --into, or connect the repo to GitHub.\n${refusal}`,
  );
}
