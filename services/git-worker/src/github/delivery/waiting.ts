import { setTimeout as delay } from 'node:timers/promises';
import type { JobContext } from '@bloom/event-log';
import type { GitHubRepo, MergeOutcome } from '@bloom/github';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;
const QUEUE_HOURS = 24;
/** A merge leaves the queue too, a moment before the pull request reads as merged. */
const LOOKS_AFTER_EXIT = 3;

/** Ever longer pauses, in milliseconds, until so many minutes have passed. */
export function* pauses(minutes: number): Generator<number> {
  const end = Date.now() + minutes * 60_000;
  for (let pause = FIRST_PAUSE_MS; Date.now() < end; pause *= 1.5) {
    yield Math.min(pause, LONGEST_PAUSE_MS);
  }
}

/**
 * Only looks: asking again would put back a pull request that the queue has thrown out. `exits` is
 * how often it had left the queue before it joined.
 */
export async function waitInQueue(
  api: GitHubRepo,
  { pull, head, exits }: { pull: number; head: string; exits: number },
  job: JobContext,
): Promise<MergeOutcome> {
  const reason = `Waiting for GitHub's merge queue to merge pull request #${pull}.`;
  const data = { job: job.id, reason, needsPerson: false };
  await job.report(`queued-${job.epoch}`, { type: 'ReportWait', data });

  let looksAfterExit = 0;
  for (const pause of pauses(QUEUE_HOURS * 60)) {
    await delay(pause, undefined, { signal: job.signal });
    if ((await api.countQueueExits(pull)) > exits) looksAfterExit++;
    const seen = await api.readPullRequest(pull);
    const { mergedCommit: commit, head: now } = seen;
    if (commit) return { outcome: 'merged', commit, head: now.sha };
    if (seen.state !== 'open') return { outcome: 'closed' };
    if (now.sha !== head) return { outcome: 'head_moved', head: now.sha };
    if (seen.mergeability === 'conflict') return { outcome: 'conflict' };
    if (looksAfterExit === LOOKS_AFTER_EXIT) {
      return {
        outcome: 'blocked',
        reason: `GitHub's merge queue let it go unmerged. See why at ${seen.url}.`,
      };
    }
  }
  // The task is about to be blocked, and a blocked task must not land.
  const hasLeft = await api.leaveQueue(pull);
  const { mergedCommit: commit } = await api.readPullRequest(pull);
  if (commit) return { outcome: 'merged', commit, head };
  return {
    outcome: 'blocked',
    reason: `It waited in GitHub's merge queue for ${QUEUE_HOURS} hours, and ${hasLeft ? 'Bloom took it out' : 'is still there'}.`,
  };
}
