import type { JobPurpose } from '@bloom/contracts';
import { retryNow } from '../kernel/dead-jobs.ts';
import { acceptFailure, acceptResult, clearFailures, findJob, jobEffects } from '../kernel/jobs.ts';
import type { JobRules, Process } from '../kernel/process.ts';
import { isOutOfRetries, isRetriedSoon } from '../kernel/retries.ts';
import { isSyncing } from '../processes/github/trouble.ts';
import type { ReplyRules } from '../processes/replies/replies.ts';
import { holdProvider } from '../records/budget/budget.ts';
import { tell, tellOfLack } from '../records/conversation/conversation.ts';
import { askAboutFailure, questionFor, withdrawQuestion } from '../records/questions/questions.ts';
import type { WithTasks } from '../work/tasks/state.ts';
import { describeJob } from '../work/tasks/waiting.ts';

/** Takes what workers report, and hands it to the process that owns the job. */
export const reportsWith = <State extends WithTasks>(
  rulesOf: (purpose: JobPurpose) => JobRules<State, JobPurpose>,
  act: ReplyRules<State>['act'],
) =>
  ({
    commands: {
      ReportResult(recorder, report) {
        const job = acceptResult(recorder, report);
        if (job) rulesOf(job.purpose).result(recorder, job.purpose, job);
      },
      /** The job is asked for again, by its process, until its retries run out. */
      ReportFailure(recorder, report) {
        const failed = acceptFailure(recorder, report);
        if (!failed) return;
        const { job, failures } = failed;
        const { purpose, type, provider } = job;
        const { kind, message, part } = report.failure;
        const isOver = isOutOfRetries(failures);
        if ((kind === 'limit' || kind === 'credential') && provider && !isOver)
          holdProvider(recorder, provider, report.failure);
        const rules = rulesOf(purpose);
        const isUrgent =
          typeof rules.urgent === 'function' ? rules.urgent(recorder.state) : rules.urgent;
        if (isUrgent ? isRetriedSoon(failures) : !isOver) return;
        const tries = failures.times > 1 ? `, ${failures.times} times in a row` : '';
        const why = `Bloom could not ${part ?? describeJob(recorder.state, job)}${tries}. ${message}`;
        if (rules.failure) rules.failure(recorder, purpose, { ...report.failure, type, why });
        else askAboutFailure(recorder, purpose, why, rules.skip && ['retry', 'skip']);
      },
      /** Retrying a dead letter requests its job's work again, as the owner's "retry" would. */
      RetryJob(recorder, request) {
        const { purpose: job } = request;
        const asked =
          job.kind === 'task'
            ? questionFor(recorder.state, { kind: 'stuck', task: job.task })
            : isSyncing(job) && questionFor(recorder.state, { kind: 'github' });
        const trouble = { kind: 'trouble', job } as const;
        if (!asked) return retryNow(recorder, request) ?? withdrawQuestion(recorder, trouble);
        withdrawQuestion(recorder, asked.purpose);
        return act(recorder, asked, { choice: 'retry', detail: '', by: 'operator' });
      },
      ReportLack: tellOfLack,
      PostNotice: (recorder, { text }) => tell(recorder, 'bloom', text),
      ReportWait(recorder, { job, reason, needsPerson }) {
        const pending = findJob(recorder.state, job);
        const isKnown =
          (pending?.waitsFor ?? null) === reason && !pending?.needsPerson === !needsPerson;
        if (pending && !isKnown)
          recorder.emit('JobWaiting', { job, reason, ...(needsPerson && { needsPerson }) });
      },
    },
    answers: {
      trouble(recorder, { job }, { choice }) {
        if (choice === 'skip') rulesOf(job).skip?.(recorder, job);
        clearFailures(recorder, job);
      },
    },
    effects: (state, event) =>
      jobEffects(state, event, ({ purpose, type }) => rulesOf(purpose).order(state, purpose, type)),
  }) satisfies Process<State>;
