import { retryNow } from '../kernel/dead-jobs.ts';
import type { Process } from '../kernel/process.ts';
import { isSyncHalted, isSyncing, retryGitHub } from '../processes/github/trouble.ts';
import { questionFor, withdrawQuestion } from '../records/questions/questions.ts';
import { answerStuck } from '../work/tasks/escalation.ts';
import type { ProjectState } from './state.ts';

/** An operator asks at once for what a job that died was to do, as the owner's "retry" would. */
export const retrying = {
  commands: {
    RetryJob(recorder, request) {
      const { state } = recorder;
      const { purpose: job } = request;
      if (job.kind === 'task' && questionFor(state, { kind: 'stuck', task: job.task })) {
        withdrawQuestion(recorder, { kind: 'stuck', task: job.task });
        return answerStuck(recorder, job, { choice: 'retry', detail: '', by: 'operator' });
      }
      if (isSyncing(job) && isSyncHalted(state)) {
        withdrawQuestion(recorder, { kind: 'github' });
        return retryGitHub(recorder);
      }
      return retryNow(recorder, request) ?? withdrawQuestion(recorder, { kind: 'trouble', job });
    },
  },
} satisfies Process<ProjectState>;
