import type { JobType, QuestionPurpose } from '@bloom/contracts';
import { failuresOf, jobFor, type PendingJob } from '../../kernel/jobs.ts';
import type { JobRequest, Next } from '../../kernel/process.ts';
import { clockTime, code, oneLine, shorten } from '../../kernel/wording.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { awaitingAnswer, questionFor } from '../../records/questions/questions.ts';
import { taskOf, type WithTasks } from './state.ts';

const TURNS: Partial<Record<string, string>> = {
  session: 'run the turn',
  tester: 'have the tester write checks',
};

/** What a job does, to follow "to". */
export function describeJob(state: WithTasks, { type, purpose }: JobRequest): string {
  const branch = 'branch' in purpose ? `${code(purpose.branch)} of ${purpose.repo}` : 'the work';
  const agent = purpose.kind === 'task' ? taskOf(state, purpose.task).agent : null;
  const descriptions: Partial<Record<JobType, string>> = {
    OpenRepo: `open the repo${'repo' in purpose ? ` ${purpose.repo}` : ''}`,
    SurveyRepo: 'read the repo',
    Clarify: 'think the idea over',
    WriteFix: 'work out the fix',
    WritePrd: 'write the PRD',
    WritePlan: 'write the plan',
    TrackProgress: 'track progress on the OpenClaw gateway',
    ReviewMilestone: 'review a milestone',
    CutWorkspace: 'cut a workspace',
    RunSetup: 'run setup',
    RunTurn: agent ? `run ${agent}` : (TURNS[purpose.kind] ?? 'gather the work'),
    RunChecks: 'run the checks',
    JudgeFailures: 'work out why checks fail',
    ArchiveWorkspace: 'archive the workspace',
    TidyBranches: 'delete the branch',
    ImportWork: 'import the work',
    Verify:
      purpose.kind === 'base'
        ? `run setup and verify on ${branch} as it stands`
        : 'verify the work',
    CompareUpstream: `compare ${branch} with its upstream`,
    DrawStudies: 'draw the studies',
    ReviewChange: 'review the work',
    Converse: 'answer',
    ProposeDecision: 'weigh a decision',
    RevisePlan: 'work out the change',
    PublishWork: 'open the pull request',
    UpdatePull: 'merge its base into the pull request',
    SaveHosts: "save the opened hosts in the repo's git config",
    SyncIssue: 'update an issue',
    SyncMilestone: 'update a milestone',
    PushBranch: `push ${branch}`,
  };
  return descriptions[type] ?? `run ${type}`;
}

export const waitingOn = (state: WithTasks, job: JobRequest) => ({
  job,
  wait: `Waiting for Bloom to ${describeJob(state, job)}.`,
});

/** Why a job that has been asked for is not running yet, if that is known. */
export function jobWait(state: WithTasks, job: PendingJob): string | null {
  if (job.waitsFor) return job.waitsFor;
  const trouble = failuresOf(state, job.purpose);
  if (!job.notBefore || !trouble) return null;
  const time = clockTime(job.notBefore, state.settings.timezone);
  const why = shorten(oneLine(trouble.failure.message), 300);
  return `Bloom could not ${describeJob(state, job)}, and tries again from ${time}: ${why}`;
}

/** What to show a person for the step that a process gave. Null while things move by themselves. */
export function reasonOf(state: WithTasks, next: Next<never>): string | null {
  if (!next || typeof next === 'function') return null;
  const answerTo = (purpose: QuestionPurpose) => {
    const asked = questionFor(state, purpose);
    return asked ? awaitingAnswer(asked) : null;
  };
  if ('ask' in next) return next.wait ?? answerTo(next.ask.purpose);
  if (!('job' in next)) return next.wait;
  const { type, purpose, provider } = next.job;
  const pending = jobFor(state, purpose);
  const cause = pending
    ? jobWait(state, pending)
    : (answerTo({ kind: 'trouble', job: purpose }) ?? obstacleTo(state, type, provider)?.wait);
  return cause ?? next.wait ?? null;
}
