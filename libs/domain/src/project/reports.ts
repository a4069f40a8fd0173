import type { CommandData, JobPurpose } from '@bloom/contracts';
import {
  acceptFailure,
  acceptResult,
  findJob,
  forgive,
  isHopeless,
  pendingJobs,
  resultOf,
} from '../jobs.ts';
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
import type { ProjectDecision } from './state.ts';
import { taskOf } from './tasks/state.ts';
import { giveUp, sendBack } from './tasks/escalation.ts';
import { takeTaskResult } from './tasks/results.ts';
import { abandonTidying, doubtWorkspace, takeTidyResult } from './tasks/tidying.ts';
import { failSpecialist, takeOpinion } from './team/specialists.ts';
import { failTurn, takeTurn } from './workspaces/sessions.ts';
import { failWorkspace, takeWorkspaceResult } from './workspaces/steps.ts';
import { describeJob } from './views/jobs.ts';

export function takeResult(decision: ProjectDecision, report: CommandData<'ReportResult'>): void {
  const job = acceptResult(decision, report);
  if (!job) return;
  const { purpose } = job;
  switch (purpose.kind) {
    case 'task':
      return takeTaskResult(decision, purpose.task, job);
    case 'tidy':
      return takeTidyResult(decision, purpose.task, job);
    case 'workspace':
      return takeWorkspaceResult(decision, purpose.workspace, job);
    case 'session':
      return takeTurn(decision, purpose, resultOf(job, 'RunTurn'));
    case 'node':
      return takeNodeResult(decision, purpose.item, job);
    case 'draft':
      return takeDraftResult(decision, purpose.draft, job);
    case 'proposal':
      return takeProposalResult(decision, job);
    case 'reply':
      return takeReply(decision, resultOf(job, 'Converse'));
    case 'decision':
      return takeRationale(decision, resultOf(job, 'ProposeDecision').rationale);
    case 'specialist':
      return takeOpinion(decision, purpose, resultOf(job, 'ReviewAsSpecialist'));
    case 'surface':
      return takePictures(decision, purpose, resultOf(job, 'ShowStudies'));
    case 'base': {
      const { repo, branch } = purpose;
      return decision.emit('BaseChecked', { repo, branch, verification: resultOf(job, 'Verify') });
    }
    case 'upstream': {
      const { repo, branch } = purpose;
      return decision.emit('UpstreamCompared', {
        repo,
        branch,
        ...resultOf(job, 'CompareUpstream'),
      });
    }
    case 'push':
      return takePushResult(decision, purpose, resultOf(job, 'PushBranch').remote);
    case 'milestone':
      return takeMilestone(decision, purpose, resultOf(job, 'SyncMilestone'));
    case 'issue':
      return decision.emit('IssueSynced', { task: purpose.task, ...resultOf(job, 'SyncIssue') });
    case 'repo': {
      const { decisions, ...location } = resultOf(job, 'OpenRepo');
      decision.emit('RepoOpened', { repo: purpose.repo, location });
      return decisions && noteShelf(decision, purpose.repo, decisions);
    }
    default:
  }
}

export function takeStart(decision: ProjectDecision, job: string): void {
  const purpose = findJob(decision.state, job)?.purpose;
  if (purpose?.kind === 'task') decision.emit('TurnBegan', { task: purpose.task });
}

/** The owner hears of an obstacle once, however many jobs it holds up. */
export function takeWait(decision: ProjectDecision, report: CommandData<'ReportWait'>): void {
  const { job, reason, needsPerson } = report;
  const pending = findJob(decision.state, job);
  if (!pending || (pending.waitsFor ?? null) === reason) return;
  const known = pendingJobs(decision.state).some(({ waitsFor }) => waitsFor === reason);
  decision.emit('JobWaiting', { job, reason });
  if (reason && needsPerson && !known) notify(decision, 'warning', reason);
}

/** Each kind of failure has its own bounded response. The last is always to tell a person. */
export function takeFailure(decision: ProjectDecision, report: CommandData<'ReportFailure'>): void {
  const failed = acceptFailure(decision, report);
  if (!failed) return;
  const { job, trouble } = failed;
  const { purpose, type, provider } = job;
  const { kind, message, part } = report.failure;
  const held = kind === 'limit' || kind === 'credential';
  if (held && provider && !isHopeless(trouble)) holdProvider(decision, provider, report.failure);

  // Someone is waiting for these, and would rather hear now.
  if (purpose.kind === 'draft') return failDraft(decision, purpose.draft, message);
  if (purpose.kind === 'reply') return replyWithoutModel(decision, message);
  // None of these may hold anything up.
  if (purpose.kind === 'decision') return dropDecision(decision, 'failed');
  if (purpose.kind === 'specialist') return failSpecialist(decision, purpose, message);
  if (purpose.kind === 'surface') return failSurface(decision, purpose, message);
  if (purpose.kind === 'tidy') doubtWorkspace(decision, purpose.task, type);
  if (!isHopeless(trouble)) return;

  const tries = trouble.times > 1 ? `, ${trouble.times} times in a row` : '';
  const why = `Bloom could not ${part ?? describeJob(decision.state, job)}${tries}. ${message}`;
  if (purpose.kind === 'proposal') return endProposal(decision, `${why} The plan stays as it is.`);
  if (isSyncing(purpose)) return askAboutGitHub(decision, why);
  if (purpose.kind === 'tidy') return abandonTidying(decision, purpose.task, type, message);
  if (purpose.kind === 'session') return failTurn(decision, purpose, message);
  if (purpose.kind === 'workspace' && type !== 'ImportWork')
    return failWorkspace(decision, purpose.workspace, why);
  if (purpose.kind !== 'task' || type === 'ImportWork')
    return askAboutTrouble(decision, purpose, why);
  if (taskOf(decision.state, purpose.task).phase !== 'active') return forgive(decision, purpose);
  if (type !== 'RunTurn' || kind !== 'work') return giveUp(decision, purpose.task, why);
  decision.emit('FailuresForgiven', { purpose });
  sendBack(decision, purpose.task, { reason: 'failed', text: message }, 'attempt');
}

function askAboutTrouble(decision: ProjectDecision, job: JobPurpose, why: string): void {
  const choices = job.kind === 'push' ? ['retry', 'skip'] : ['retry'];
  const text = `${why}\n\nAnswer ${choices.map((choice) => `"${choice}"`).join(' or ')}.`;
  const task = job.kind === 'task' ? job.task : undefined;
  askOnce(decision, { type: 'choice', choices, text, task, purpose: { kind: 'trouble', job } });
}
