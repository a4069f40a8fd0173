import { setTimeout as delay } from 'node:timers/promises';
import type { JobInput, JobResult } from '@bloom/contracts';
import { type JobContext, NotYetError } from '@bloom/event-log';
import { fastForward, settleMove } from '../../checkout/fast-forward.ts';
import { branchHead } from '../../repository/branches.ts';
import { ownRefs } from '../../repository/own-refs.ts';
import { Repository } from '../../repository/repository.ts';

type Input = JobInput<'AdvanceBranch'>;
type Result = JobResult<'AdvanceBranch'>;

const SECOND_LOOK_MS = 100;

/** Makes the job wait, and says why, for as long as a checkout is in the way. */
export async function advanceBranch(input: Input, job: JobContext): Promise<Result> {
  const repository = await Repository.open(input.repo.path, job.signal);
  const look = () => repository.withLock(() => tryToAdvance(repository, input));
  const first = await look();
  if (typeof first !== 'string') return first;

  // Only what is seen twice needs a person: an editor's `git status` holds a lock for a moment.
  await delay(SECOND_LOOK_MS, undefined, { signal: job.signal });
  const second = await look();
  if (typeof second !== 'string') return second;
  throw new NotYetError(second, { needsPerson: second === first });
}

/** The result, or what is in the way. Call it with the repo's lock. */
export async function tryToAdvance(repository: Repository, input: Input): Promise<Result | string> {
  const { target, from, to } = input;
  if (!(await repository.contains(to, from))) throw new Error(`${to} is not built on ${from}`);

  if ((await branchHead(repository, target)) === from && from !== to) {
    const obstacle = await fastForward(repository, target, { from, to });
    if (obstacle) return obstacle;
  } else {
    await settleMove(repository, target);
  }
  // Read back, since a person may have switched branches in the instant before git ran.
  const head = await branchHead(repository, target);
  const landed = head === to || (head !== null && (await repository.contains(head, to)));
  if (!landed) return { outcome: 'moved' };

  // The ref stays if it has moved on, to a longer candidate of which `to` is only the start.
  await repository.dropRef(ownRefs.candidate(target), to);
  return { outcome: 'advanced' };
}
