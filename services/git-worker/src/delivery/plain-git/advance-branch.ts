import { setTimeout as delay } from 'node:timers/promises';
import { type JobInput, type JobResult, token } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { fastForward, settleMove } from '../../checkout/fast-forward.ts';
import { branchHead } from '../../repository/branches.ts';
import { ownRefs } from '../../repository/own-refs.ts';
import { Repository } from '../../repository/repository.ts';

type Input = JobInput<'AdvanceBranch'>;
type Result = JobResult<'AdvanceBranch'>;

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/** Waits for as long as a checkout is in the way, outside the repo's turn, and says why. */
export async function advanceBranch(input: Input, job: JobContext): Promise<Result> {
  const reported = new Set<string>();
  let previous;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    // Opened afresh, as the owner may change its config while Bloom waits.
    const repository = await Repository.open(input.repo.path, job.signal);
    const attempt = await repository.inTurn(() => tryToAdvance(repository, input));
    if (typeof attempt !== 'string') return attempt;

    // Seen twice running, so that an editor's passing `git status` troubles nobody.
    if (attempt === previous && !reported.has(attempt)) {
      reported.add(attempt);
      const data = { job: job.id, reason: attempt };
      await job.report(`obstacle-${token(attempt)}`, { type: 'ReportObstacle', data });
    }
    previous = attempt;
    await delay(pause, undefined, { signal: job.signal });
  }
}

/** The result, or what is in the way. */
async function tryToAdvance(repository: Repository, input: Input): Promise<Result | string> {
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
  await repository.try(['update-ref', '-d', ownRefs.candidate(target), to]);
  return { outcome: 'advanced' };
}
