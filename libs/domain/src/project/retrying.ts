import type { CommandData } from '@bloom/contracts';
import { retryNow } from '../kernel/dead-jobs.ts';
import { slotOf } from '../kernel/jobs.ts';
import type { Verdict } from '../kernel/refusals.ts';
import { isSyncHalted, isSyncing, retryGitHub } from './github/trouble.ts';
import { isAsking, withdrawQuestions } from './questions/asking.ts';
import type { ProjectRecorder } from './state.ts';
import { answerStuck } from './tasks/escalation.ts';

/** Where the owner has been asked about the job's failure, this does what "retry" would. */
export function retryJob(recorder: ProjectRecorder, request: CommandData<'RetryJob'>): Verdict {
  const { state } = recorder;
  const { purpose: job } = request;
  if (job.kind === 'task' && isAsking(state, { kind: 'stuck', task: job.task })) {
    withdrawQuestions(
      recorder,
      ({ purpose }) => purpose.kind === 'stuck' && purpose.task === job.task,
    );
    return answerStuck(recorder, job.task, { choice: 'retry', detail: '' }, 'operator');
  }
  if (isSyncing(job) && isSyncHalted(state)) {
    withdrawQuestions(recorder, ({ purpose }) => purpose.kind === 'github');
    return retryGitHub(recorder);
  }
  const refusal = retryNow(recorder, request);
  if (refusal) return refusal;
  withdrawQuestions(
    recorder,
    ({ purpose }) => purpose.kind === 'trouble' && slotOf(purpose.job) === slotOf(job),
  );
}
