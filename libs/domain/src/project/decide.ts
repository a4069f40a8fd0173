import type { Actor, Command, Event, Input, Refusal } from '@bloom/contracts';
import { EventRecorder } from '../kernel/recorder.ts';
import { refuse, type Verdict } from '../kernel/refusals.ts';
import { admit, setMember } from './access.ts';
import { dropNeedlessChecks } from './bases/preflight.ts';
import { askAboutParkedWork } from './bases/red.ts';
import { advanceBudget, noteHolds, recordUsage, setBudget } from './budget/rules.ts';
import { archive, deleteProject } from './closing.ts';
import { notify } from './conversation/notices.ts';
import { advanceReplies, say } from './conversation/replies.ts';
import { advanceDecisions } from './decisions/proposing.ts';
import { moveDecision, noteDecisions } from './decisions/records.ts';
import { noteLanded, noteReturned, noteWaiting, noteWithdrawn } from './delivery/outcomes.ts';
import { advancePushes } from './delivery/pushes.ts';
import { advanceSurfaces } from './design/surfaces.ts';
import { connect, noteAdopter } from './github/connecting.ts';
import { advanceIssues } from './github/issues.ts';
import { advanceMilestones } from './github/milestones.ts';
import { noteGitHub } from './github/reconcile.ts';
import { noteUnread } from './github/trouble.ts';
import { speakUp } from './heartbeat/speaking.ts';
import { advanceLifecycle } from './lifecycle/advance.ts';
import { advanceDrafts, requestDraft } from './plan/drafts.ts';
import { editPlan } from './plan/edits.ts';
import { advanceProposal } from './proposals/proposing.ts';
import { answerQuestion } from './questions/answers.ts';
import { askForSomeone } from './questions/asking.ts';
import { askConsent, withdrawConsent } from './questions/consent.ts';
import { takeFailure, takeResult, takeStart, takeWait } from './reports.ts';
import { retryJob } from './retrying.ts';
import { changeSettings, configure } from './settings/configuring.ts';
import { advanceRepos, resume, startProject } from './setup.ts';
import { stopHeldJobs } from './starting.ts';
import { evolve, type ProjectRecorder, type ProjectState } from './state.ts';
import { addNote, assign, block, cancel, finish, reset, revert } from './tasks/commands.ts';
import { advanceTasks } from './tasks/scheduler.ts';
import { advanceTidying } from './tasks/tidying.ts';
import { briefPeople } from './team/briefing.ts';
import { advancePanels } from './team/specialists.ts';
import { archiveWorkspace } from './workspaces/archiving.ts';
import { renameWorkspace, restoreWorkspace, startWorkspace } from './workspaces/commands.ts';
import { expireWorkspaces } from './workspaces/expiry.ts';
import { changeLayout } from './workspaces/layout.ts';
import { leaveHosts, takeWorkspaceGone } from './workspaces/losing.ts';
import { mergeWorkspace, noteReview } from './workspaces/merging.ts';
import { configureSession, sendPrompt, stopTurn } from './workspaces/sessions.ts';
import { advanceWorkspaces } from './workspaces/steps.ts';

/** A command records what happened. The standing rules then ask for whatever should follow. */
export function decide(state: ProjectState, { command, actor, now }: Input): Event[] | Refusal {
  const recorder = new EventRecorder(state, now, evolve);
  const refusal = admit(state, command, actor) ?? handle(recorder, command, actor);
  if (refusal) return refusal;
  recorder.settle(() => advance(recorder));
  askAboutParkedWork(recorder);
  if (command.type === 'Tick') speakUp(recorder, command.data);
  advanceGitHub(recorder);
  return recorder.events;
}

function advance(recorder: ProjectRecorder): void {
  advanceBudget(recorder);
  stopHeldJobs(recorder);
  advanceRepos(recorder);
  advancePanels(recorder);
  advanceWorkspaces(recorder);
  advanceTasks(recorder);
  advanceSurfaces(recorder);
  advanceTidying(recorder);
  dropNeedlessChecks(recorder);
  advancePushes(recorder);
  advanceLifecycle(recorder);
  advanceReplies(recorder);
  advanceProposal(recorder);
  advanceDecisions(recorder);
  advanceDrafts(recorder);
}

/** After the rest has settled, so that GitHub is not told of states that last no time. */
function advanceGitHub(recorder: ProjectRecorder): void {
  briefPeople(recorder);
  advanceMilestones(recorder);
  advanceIssues(recorder);
}

function handle(recorder: ProjectRecorder, { type, data }: Command, actor: Actor): Verdict {
  const { paused, hidden } = recorder.state;
  switch (type) {
    case 'StartProject':
      return startProject(recorder, data, actor);
    case 'Configure':
      return configure(recorder, data);
    case 'ChangeSettings':
      return changeSettings(recorder, data.changes);
    case 'Pause':
      return paused ? undefined : recorder.emit('ProjectPaused', {});
    case 'Resume':
      return resume(recorder);
    case 'Archive':
      return archive(recorder);
    case 'Delete':
      return deleteProject(recorder);
    case 'SetHidden':
      return hidden === data.hidden ? undefined : recorder.emit('HiddenSet', data);
    case 'SetMember':
      return setMember(recorder, data);
    case 'ConnectGitHub':
      return connect(recorder, data);
    case 'MoveDecision':
      return moveDecision(recorder, data);
    case 'SetBudget':
      return setBudget(recorder, data);
    case 'EditPlan':
      return editPlan(recorder, data, actor.id);
    case 'RequestDraft':
      return requestDraft(recorder, data);
    case 'Say':
      return say(recorder, data, actor.id);
    case 'Ask':
      return askForSomeone(recorder, data, actor);
    case 'Answer':
      return answerQuestion(recorder, data, actor.id);
    case 'AskConsent':
      return askConsent(recorder, data, actor);
    case 'WithdrawConsent':
      return withdrawConsent(recorder, data.question);

    case 'StartWorkspace':
      return startWorkspace(recorder, data);
    case 'RenameWorkspace':
      return renameWorkspace(recorder, data);
    case 'ReviewWorkspace':
      return noteReview(recorder, data);
    case 'MergeWorkspace':
      return mergeWorkspace(recorder, data, actor);
    case 'ArchiveWorkspace':
      return archiveWorkspace(recorder, data, actor.id);
    case 'RestoreWorkspace':
      return restoreWorkspace(recorder, data.workspace);
    case 'ChangeLayout':
      return changeLayout(recorder, data, actor);
    case 'ConfigureSession':
      return configureSession(recorder, data);
    case 'SendPrompt':
      return sendPrompt(recorder, data);
    case 'StopTurn':
      return stopTurn(recorder, data, actor.id);

    case 'AssignTask':
      return assign(recorder, data);
    case 'FinishTask':
      return finish(recorder, data, actor);
    case 'BlockTask':
      return block(recorder, data, actor);
    case 'AddNote':
      return addNote(recorder, data, actor.id);
    case 'ResetTask':
      return reset(recorder, data.task);
    case 'CancelTask':
      return cancel(recorder, data.task);
    case 'RevertTask':
      return revert(recorder, data.task);

    case 'ReportResult':
      return takeResult(recorder, data);
    case 'ReportFailure':
      return takeFailure(recorder, data);
    case 'ReportUsage':
      return recordUsage(recorder, data);
    case 'ReportStart':
      return takeStart(recorder, data.job);
    case 'ReportWait':
      return takeWait(recorder, data);
    case 'RetryJob':
      return retryJob(recorder, data);
    case 'ExpireWorkspaces':
      return expireWorkspaces(recorder, data.days);
    case 'ReportWorkspaceGone':
      return takeWorkspaceGone(recorder, data.job);
    case 'PostNotice':
      return recorder.emit('MessagePosted', { author: 'bloom', text: data.text });

    case 'Tick':
      return leaveHosts(recorder, data.lostHosts ?? []);
    case 'NoteGitHub':
      return noteGitHub(recorder, data);
    case 'NoteGitHubUnread':
      return noteUnread(recorder, data);
    case 'NoteDecisions':
      return noteDecisions(recorder, data);
    case 'NoteAdopter':
      return noteAdopter(recorder, data);

    case 'NoteChangeLanded':
      return noteLanded(recorder, data);
    case 'NoteChangeReturned':
      return noteReturned(recorder, data);
    case 'NoteChangeWithdrawn':
      return noteWithdrawn(recorder, data.change);
    case 'NoteChangeWaiting':
      return noteWaiting(recorder, data);
    case 'NoteHolds':
      return noteHolds(recorder, data);
    case 'NoteWarning':
      return notify(recorder, 'warning', data.text);
    default:
      return refuse('invalid', `A project takes no ${type}.`);
  }
}
