import type { CommandData, JobPurpose } from '@bloom/contracts';
import {
  acceptFailure,
  acceptResult,
  clearFailures,
  findJob,
  pendingJobs,
  resultOf,
} from '../kernel/jobs.ts';
import { isOutOfRetries } from '../kernel/retries.ts';
import { holdProvider } from './budget/rules.ts';
import { notify } from './conversation/notices.ts';
import { replyWithoutModel, takeReply } from './conversation/replies.ts';
import { dropDecision, takeRationale } from './decisions/proposing.ts';
import { noteShelf } from './decisions/records.ts';
import { takePushResult } from './delivery/pushes.ts';
import { failSurface, takePictures } from './design/surfaces.ts';
import { takeMilestone } from './github/milestones.ts';
import { askAboutGitHub, isSyncing } from './github/trouble.ts';
import { takeNodeResult } from './lifecycle/advance.ts';
import { failDraft, takeDraftResult } from './plan/drafts.ts';
import { endProposal, takeProposalResult } from './proposals/proposing.ts';
import { askOnce } from './questions/asking.ts';
import type { ProjectRecorder } from './state.ts';
import { giveUp, sendBack } from './tasks/escalation.ts';
import { takeTaskResult } from './tasks/results.ts';
import { taskOf } from './tasks/state.ts';
import { abandonTidying, doubtWorkspace, takeTidyResult } from './tasks/tidying.ts';
import { failSpecialist, takeOpinion } from './team/specialists.ts';
import { describeJob } from './views/jobs.ts';
import { failTurn, takeTurn } from './workspaces/sessions.ts';
import { failWorkspace, takeWorkspaceResult } from './workspaces/steps.ts';

export function takeResult(recorder: ProjectRecorder, report: CommandData<'ReportResult'>): void {
  const job = acceptResult(recorder, report);
  if (!job) return;
  const { purpose } = job;
  switch (purpose.kind) {
    case 'task':
      return takeTaskResult(recorder, purpose.task, job);
    case 'tidy':
      return takeTidyResult(recorder, purpose.task, job);
    case 'workspace':
      return takeWorkspaceResult(recorder, purpose.workspace, job);
    case 'session':
      return takeTurn(recorder, purpose, resultOf(job, 'RunTurn'));
    case 'node':
      return takeNodeResult(recorder, purpose.item, job);
    case 'draft':
      return takeDraftResult(recorder, purpose.draft, job);
    case 'proposal':
      return takeProposalResult(recorder, job);
    case 'reply':
      return takeReply(recorder, resultOf(job, 'Converse'));
    case 'decision':
      return takeRationale(recorder, resultOf(job, 'ProposeDecision').rationale);
    case 'specialist':
      return takeOpinion(recorder, purpose, resultOf(job, 'ReviewAsSpecialist'));
    case 'surface':
      return takePictures(recorder, purpose, resultOf(job, 'ShowStudies'));
    case 'base': {
      const { repo, branch } = purpose;
      return recorder.emit('BaseChecked', { repo, branch, verification: resultOf(job, 'Verify') });
    }
    case 'upstream': {
      const { repo, branch } = purpose;
      return recorder.emit('UpstreamCompared', {
        repo,
        branch,
        ...resultOf(job, 'CompareUpstream'),
      });
    }
    case 'push':
      return takePushResult(recorder, purpose, resultOf(job, 'PushBranch').remote);
    case 'milestone':
      return takeMilestone(recorder, purpose, resultOf(job, 'SyncMilestone'));
    case 'issue':
      return recorder.emit('IssueSynced', { task: purpose.task, ...resultOf(job, 'SyncIssue') });
    case 'repo': {
      const { decisions, ...location } = resultOf(job, 'OpenRepo');
      recorder.emit('RepoOpened', { repo: purpose.repo, location });
      return decisions && noteShelf(recorder, purpose.repo, decisions);
    }
    default:
  }
}

export function takeStart(recorder: ProjectRecorder, job: string): void {
  const purpose = findJob(recorder.state, job)?.purpose;
  if (purpose?.kind === 'task') recorder.emit('TurnBegan', { task: purpose.task });
}

/** The owner hears of an obstacle once, however many jobs it holds up. */
export function takeWait(recorder: ProjectRecorder, report: CommandData<'ReportWait'>): void {
  const { job, reason, needsPerson } = report;
  const pending = findJob(recorder.state, job);
  if (!pending || (pending.waitsFor ?? null) === reason) return;
  const known = pendingJobs(recorder.state).some(({ waitsFor }) => waitsFor === reason);
  recorder.emit('JobWaiting', { job, reason });
  if (reason && needsPerson && !known) notify(recorder, 'warning', reason);
}

/** Each kind of failure has its own bounded response. The last is always to tell a person. */
export function takeFailure(recorder: ProjectRecorder, report: CommandData<'ReportFailure'>): void {
  const failed = acceptFailure(recorder, report);
  if (!failed) return;
  const { job, failures: trouble } = failed;
  const { purpose, type, provider } = job;
  const { kind, message, part } = report.failure;
  const held = kind === 'limit' || kind === 'credential';
  if (held && provider && !isOutOfRetries(trouble))
    holdProvider(recorder, provider, report.failure);

  // Someone is waiting for these, and would rather hear now.
  if (purpose.kind === 'draft') return failDraft(recorder, purpose.draft, message);
  if (purpose.kind === 'reply') return replyWithoutModel(recorder, message);
  // None of these may hold anything up.
  if (purpose.kind === 'decision') return dropDecision(recorder, 'failed');
  if (purpose.kind === 'specialist') return failSpecialist(recorder, purpose, message);
  if (purpose.kind === 'surface') return failSurface(recorder, purpose, message);
  if (purpose.kind === 'tidy') doubtWorkspace(recorder, purpose.task, type);
  if (!isOutOfRetries(trouble)) return;

  const tries = trouble.times > 1 ? `, ${trouble.times} times in a row` : '';
  const why = `Bloom could not ${part ?? describeJob(recorder.state, job)}${tries}. ${message}`;
  if (purpose.kind === 'proposal') return endProposal(recorder, `${why} The plan stays as it is.`);
  if (isSyncing(purpose)) return askAboutGitHub(recorder, why);
  if (purpose.kind === 'tidy') return abandonTidying(recorder, purpose.task, type, message);
  if (purpose.kind === 'session') return failTurn(recorder, purpose, message);
  if (purpose.kind === 'workspace' && type !== 'ImportWork')
    return failWorkspace(recorder, purpose.workspace, why);
  if (purpose.kind !== 'task' || type === 'ImportWork')
    return askAboutTrouble(recorder, purpose, why);
  if (taskOf(recorder.state, purpose.task).phase !== 'active')
    return clearFailures(recorder, purpose);
  if (type !== 'RunTurn' || kind !== 'work') return giveUp(recorder, purpose.task, why);
  recorder.emit('FailuresForgiven', { purpose });
  sendBack(recorder, purpose.task, { reason: 'failed', text: message }, 'attempt');
}

function askAboutTrouble(recorder: ProjectRecorder, job: JobPurpose, why: string): void {
  const choices = job.kind === 'push' ? ['retry', 'skip'] : ['retry'];
  const text = `${why}\n\nAnswer ${choices.map((choice) => `"${choice}"`).join(' or ')}.`;
  const task = job.kind === 'task' ? job.task : undefined;
  askOnce(recorder, { type: 'choice', choices, text, task, purpose: { kind: 'trouble', job } });
}
