import type { CommandData, Event, JobPurpose } from '@bloom/contracts';
import { cancelJob, clearFailures, failuresOf, jobFor, slotOf, type WithJobs } from './jobs.ts';
import { type Recorder, refuse, type Verdict } from './recorder.ts';
import { isPast } from './time.ts';

// A job's death is reported to its aggregate, which takes no later word from that job. So a dead job
// is never run again: its aggregate is asked for a new one, written from the state as it is now.

/** `outlived` says why a retry would no longer be of this job's trouble. */
export type Fate = { purpose: JobPurpose; outlived?: string } | null;

/** What became of a job's purpose, from its aggregate's events. Null if none asked for the job. */
export function fateOf(events: Iterable<Event>, job: string): Fate {
  let fate: Fate = null;
  const successors = new Set<string>();
  for (const { type, data } of events) {
    if (type === 'JobRequested' && data.job === job) fate = { purpose: data.purpose };
    if (!fate) continue;
    if (type === 'JobRequested' && slotOf(data.purpose) === slotOf(fate.purpose)) {
      successors.add(data.job);
    }
    const ran = type === 'JobSucceeded' || (type === 'JobFailed' && data.failure.kind === 'work');
    if (ran && successors.has(data.job)) {
      return { ...fate, outlived: `Its work has been run since, as job ${data.job}.` };
    }
  }
  return fate;
}

/** Clears a purpose's failures and its wait, so that the standing rules ask for it now. */
export function retryNow(
  recorder: Recorder<WithJobs>,
  { job, purpose }: CommandData<'RetryJob'>,
): Verdict {
  const next = jobFor(recorder.state, purpose);
  const due = isPast(next?.notBefore ?? recorder.now, recorder.now);
  if (next && next.job !== job && due) {
    return refuse('conflict', `It has been asked for again already, as job ${next.job}.`);
  }
  if (!next && !failuresOf(recorder.state, purpose)) {
    return refuse('conflict', 'Its failure has been dealt with, and nothing waits for it now.');
  }
  cancelJob(recorder, purpose);
  clearFailures(recorder, purpose);
}
