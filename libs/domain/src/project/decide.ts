import type { Actor, Command, Event, Input, Refusal } from '@bloom/contracts';
import { Decision, refuse, type Verdict } from '../decision.ts';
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
import { evolve, type ProjectDecision, type ProjectState } from './state.ts';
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
  const decision = new Decision(state, now, evolve);
  const refusal = admit(state, command, actor) ?? handle(decision, command, actor);
  if (refusal) return refusal;
  decision.settle(advance);
  askAboutParkedWork(decision);
  if (command.type === 'Tick') speakUp(decision, command.data);
  advanceGitHub(decision);
  return decision.events;
}

function advance(decision: ProjectDecision): void {
  advanceBudget(decision);
  stopHeldJobs(decision);
  advanceRepos(decision);
  advancePanels(decision);
  advanceWorkspaces(decision);
  advanceTasks(decision);
  advanceSurfaces(decision);
  advanceTidying(decision);
  dropNeedlessChecks(decision);
  advancePushes(decision);
  advanceLifecycle(decision);
  advanceReplies(decision);
  advanceProposal(decision);
  advanceDecisions(decision);
  advanceDrafts(decision);
}

/** After the rest has settled, so that GitHub is not told of states that last no time. */
function advanceGitHub(decision: ProjectDecision): void {
  briefPeople(decision);
  advanceMilestones(decision);
  advanceIssues(decision);
}

function handle(decision: ProjectDecision, { type, data }: Command, actor: Actor): Verdict {
  const { paused, hidden } = decision.state;
  switch (type) {
    case 'StartProject':
      return startProject(decision, data, actor);
    case 'Configure':
      return configure(decision, data);
    case 'ChangeSettings':
      return changeSettings(decision, data.changes);
    case 'Pause':
      return paused ? undefined : decision.emit('ProjectPaused', {});
    case 'Resume':
      return resume(decision);
    case 'Archive':
      return archive(decision);
    case 'Delete':
      return deleteProject(decision);
    case 'SetHidden':
      return hidden === data.hidden ? undefined : decision.emit('HiddenSet', data);
    case 'SetMember':
      return setMember(decision, data);
    case 'ConnectGitHub':
      return connect(decision, data);
    case 'MoveDecision':
      return moveDecision(decision, data);
    case 'SetBudget':
      return setBudget(decision, data);
    case 'EditPlan':
      return editPlan(decision, data, actor.id);
    case 'RequestDraft':
      return requestDraft(decision, data);
    case 'Say':
      return say(decision, data, actor.id);
    case 'Ask':
      return askForSomeone(decision, data, actor);
    case 'Answer':
      return answerQuestion(decision, data, actor.id);
    case 'AskConsent':
      return askConsent(decision, data, actor);
    case 'WithdrawConsent':
      return withdrawConsent(decision, data.question);

    case 'StartWorkspace':
      return startWorkspace(decision, data);
    case 'RenameWorkspace':
      return renameWorkspace(decision, data);
    case 'ReviewWorkspace':
      return noteReview(decision, data);
    case 'MergeWorkspace':
      return mergeWorkspace(decision, data, actor);
    case 'ArchiveWorkspace':
      return archiveWorkspace(decision, data, actor.id);
    case 'RestoreWorkspace':
      return restoreWorkspace(decision, data.workspace);
    case 'ChangeLayout':
      return changeLayout(decision, data, actor);
    case 'ConfigureSession':
      return configureSession(decision, data);
    case 'SendPrompt':
      return sendPrompt(decision, data);
    case 'StopTurn':
      return stopTurn(decision, data, actor.id);

    case 'AssignTask':
      return assign(decision, data);
    case 'FinishTask':
      return finish(decision, data, actor);
    case 'BlockTask':
      return block(decision, data, actor);
    case 'AddNote':
      return addNote(decision, data, actor.id);
    case 'ResetTask':
      return reset(decision, data.task);
    case 'CancelTask':
      return cancel(decision, data.task);
    case 'RevertTask':
      return revert(decision, data.task);

    case 'ReportResult':
      return takeResult(decision, data);
    case 'ReportFailure':
      return takeFailure(decision, data);
    case 'ReportUsage':
      return recordUsage(decision, data);
    case 'ReportStart':
      return takeStart(decision, data.job);
    case 'ReportWait':
      return takeWait(decision, data);
    case 'RetryJob':
      return retryJob(decision, data);
    case 'ExpireWorkspaces':
      return expireWorkspaces(decision, data.days);
    case 'ReportWorkspaceGone':
      return takeWorkspaceGone(decision, data.job);
    case 'PostNotice':
      return decision.emit('MessagePosted', { author: 'bloom', text: data.text });

    case 'Tick':
      return leaveHosts(decision, data.lostHosts ?? []);
    case 'NoteGitHub':
      return noteGitHub(decision, data);
    case 'NoteGitHubUnread':
      return noteUnread(decision, data);
    case 'NoteDecisions':
      return noteDecisions(decision, data);
    case 'NoteAdopter':
      return noteAdopter(decision, data);

    case 'NoteChangeLanded':
      return noteLanded(decision, data);
    case 'NoteChangeReturned':
      return noteReturned(decision, data);
    case 'NoteChangeWithdrawn':
      return noteWithdrawn(decision, data.change);
    case 'NoteChangeWaiting':
      return noteWaiting(decision, data);
    case 'NoteHolds':
      return noteHolds(decision, data);
    case 'NoteWarning':
      return notify(decision, 'warning', data.text);
    default:
      return refuse('invalid', `A project takes no ${type}.`);
  }
}
