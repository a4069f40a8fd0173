import { setTimeout as delay } from 'node:timers/promises';
import type { Change, JobResult, Return } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import type { MergeOutcome } from '@bloom/github';
import { commitMessage } from '../../delivery/message.ts';
import { readConvention } from '../../rules/convention.ts';
import type { Upstream } from '../upstream.ts';
import { findUpdate, updatePull } from './update-pull.ts';
import { pauses, waitInQueue } from './waiting.ts';

type Result = JobResult<'AdvanceBranch'>;

/** GitHub cuts a longer message, and the trailers are at its end. */
const LONGEST_BODY = 30_000;
const UNDECIDED_MINUTES = 5;

/** A pull request as it was offered: `head` was reviewed, and verified on the base's commit `from`. */
export interface Offer {
  change: Change;
  pull: number;
  head: string;
  from: string;
}

const returned = (why: Return): Result => ({ outcome: 'returned', ...why });

export async function mergePull(
  upstream: Upstream,
  offer: Offer,
  job: JobContext,
): Promise<Result> {
  const { change, pull, from } = offer;
  const { target } = change;
  const { base } = await upstream.api.readPullRequest(pull);
  if (base.branch !== target) {
    const evidence = `Pull request #${pull} now goes into ${base.branch}. Change its base back to ${target}.`;
    return returned({ reason: 'trouble', evidence });
  }

  const answer = await askToMerge(upstream, offer, job);
  if (answer.outcome === 'merged') {
    await takeMerge(upstream, { pull, target, commit: answer.commit });
    return { outcome: 'advanced', commit: answer.commit };
  }
  await upstream.fetch([pull]);
  const targetHead = (await upstream.head(target)) ?? from;
  switch (answer.outcome) {
    case 'closed':
      return returned({ reason: 'stale', evidence: `Pull request #${pull} has been closed.` });
    case 'head_moved': {
      const evidence = `Someone has pushed to pull request #${pull} since it was reviewed.`;
      const update = await findUpdate(upstream, { ...offer, target }, answer.head);
      return returned(update ?? { reason: 'stale', evidence });
    }
    case 'conflict': {
      const evidence = `GitHub reports that pull request #${pull} conflicts with ${target}.`;
      return returned({ reason: 'conflict', evidence, targetHead });
    }
    case 'behind':
      return targetHead === from
        ? returned(await updatePull(upstream, { ...offer, target }))
        : { outcome: 'moved' };
    case 'blocked':
      // GitHub also refuses a merge whose base moves under it.
      if (targetHead !== from && !answer.queued) return { outcome: 'moved' };
      return returned({ reason: 'trouble', evidence: answer.reason });
    default:
      return { outcome: 'moved' };
  }
}

/** Waits for GitHub to make up its mind, and for its merge queue. */
async function askToMerge(
  { api, repository }: Upstream,
  { change, pull, head, from }: Offer,
  job: JobContext,
): Promise<MergeOutcome & { queued?: boolean }> {
  const body = change.body.slice(0, LONGEST_BODY);
  const whole = commitMessage({ ...change, body }, await readConvention(repository, from));
  const [subject, ...rest] = whole.split('\n\n');
  const request = {
    sha: head,
    baseSha: from,
    method: change.repo.mergeStyle,
    title: `${subject} (#${pull})`,
    message: rest.join('\n\n'),
  };
  const exits = await api.countQueueExits(pull);

  for (const pause of pauses(UNDECIDED_MINUTES)) {
    // A recall may have looked in the merge queue already.
    job.signal.throwIfAborted();
    const answer = await api.merge(pull, request);
    if (answer.outcome === 'queued') {
      return { ...(await waitInQueue(api, { pull, head, exits }, job)), queued: true };
    }
    if (answer.outcome !== 'undecided') return answer;
    await delay(pause, undefined, { signal: job.signal });
  }
  const reason = `After ${UNDECIDED_MINUTES} minutes GitHub has yet to say whether #${pull} can be merged.`;
  return { outcome: 'blocked', reason };
}

/** Fetches what GitHub made, with the pull request's head, which a squash leaves on no branch. */
export async function takeMerge(
  upstream: Upstream,
  { pull, target, commit }: { pull: number; target: string; commit: string },
): Promise<void> {
  await upstream.fetch([pull]);
  const missing = await upstream.obtain([commit]);
  if (missing.length > 0) throw new Error(`GitHub merged #${pull}, but has not sent ${commit}`);
  await upstream.follow(target);
}
