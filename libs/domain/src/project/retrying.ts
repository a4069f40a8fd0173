import type { CommandData } from '@bloom/contracts';
import { hasten } from '../dead-jobs.ts';
import type { Verdict } from '../decision.ts';
import { slotOf } from '../jobs.ts';
import { isSyncHalted, isSyncing, retryGitHub } from './github/trouble.ts';
import { isAsking, withdrawQuestions } from './questions/asking.ts';
import type { ProjectDecision } from './state.ts';
import { answerStuck } from './tasks/escalation.ts';

/** Where the owner has been asked about the job's failure, this does what "retry" would. */
export function retryJob(decision: ProjectDecision, request: CommandData<'RetryJob'>): Verdict {
  const { state } = decision;
  const { purpose: job } = request;
  if (job.kind === 'task' && isAsking(state, { kind: 'stuck', task: job.task })) {
    withdrawQuestions(
      decision,
      ({ purpose }) => purpose.kind === 'stuck' && purpose.task === job.task,
    );
    return answerStuck(decision, job.task, { choice: 'retry', detail: '' }, 'operator');
  }
  if (isSyncing(job) && isSyncHalted(state)) {
    withdrawQuestions(decision, ({ purpose }) => purpose.kind === 'github');
    return retryGitHub(decision);
  }
  const refusal = hasten(decision, request);
  if (refusal) return refusal;
  withdrawQuestions(
    decision,
    ({ purpose }) => purpose.kind === 'trouble' && slotOf(purpose.job) === slotOf(job),
  );
}
