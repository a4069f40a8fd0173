import { existsSync } from 'node:fs';
import { LFS_OFFLINE } from '../lfs/objects.ts';
import { moveBranch } from '../repository/branches.ts';
import { holdersOf } from '../repository/checkouts.ts';
import { identityIn } from '../repository/config.ts';
import type { Repository } from '../repository/repository.ts';
import { type Move, recoverMove, whileMoving } from './interrupted.ts';
import { findObstacle } from './obstacles.ts';

/**
 * Moves `branch` forward, with the checkout that is on it, or says what is in the way. Moving the
 * ref alone would make that checkout's next commit undo the move. Call it with the repo's lock.
 */
export async function fastForward(
  repository: Repository,
  branch: string,
  move: Move,
): Promise<string | null> {
  const [holder, another] = await holdersOf(repository, branch);
  if (!holder) {
    await moveBranch(repository, branch, move);
    return null;
  }
  const { path } = holder;
  if (another) {
    return `${branch} is checked out in ${path} and in ${another.path}. Switch one to another branch.`;
  }
  if (holder.branch === null) return `${branch} is being rebased in ${path}. Finish or abort that.`;
  if (!existsSync(path)) {
    return `${branch} is checked out in ${path}, which is missing. Bring that worktree back, or unlock and prune it.`;
  }

  const checkout = await repository.at(path);
  await recoverMove(checkout);
  return (await findObstacle(checkout, move)) ?? merge(checkout, branch, move);
}

/**
 * For a job that finds its move already made. Left there, the note of that move would have a
 * person's later `git reset` taken for a merge of Bloom's that was cut short.
 */
export async function settleMove(repository: Repository, branch: string): Promise<void> {
  for (const { path } of await holdersOf(repository, branch)) {
    if (existsSync(path)) await recoverMove(await repository.at(path));
  }
}

async function merge(checkout: Repository, branch: string, move: Move): Promise<string | null> {
  const careful = [
    '--ff-only',
    '--no-autostash',
    '--no-overwrite-ignore',
    '--no-verify-signatures',
  ];
  const config = {
    ...identityIn(checkout),
    ...LFS_OFFLINE,
    [`branch.${branch}.mergeOptions`]: '',
  };
  checkout.signal?.throwIfAborted();
  // Once begun it is left to finish, whatever becomes of the job or of this process.
  const { exitCode, stderr } = await whileMoving(checkout, move, (onStart) =>
    checkout.try(['merge', '--quiet', ...careful, move.to], {
      config,
      signal: undefined,
      detached: true,
      onStart,
    }),
  );
  if (exitCode === 0) return null;
  return `git will not fast-forward ${branch} in ${checkout.path}: ${stderr.slice(0, 1000)}`;
}
