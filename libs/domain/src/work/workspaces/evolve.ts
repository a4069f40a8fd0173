import { type Event, stepsInto } from '@bloom/contracts';
import { findTask } from '../tasks/state.ts';
import { loseWorkspace } from '../tasks/work.ts';
import { evolveSessions } from './session-state.ts';
import {
  findWorkspace,
  isUsedByPerson,
  tasksIn,
  type WithWorkspaces,
  type WorkspaceState,
} from './state.ts';

type Birth = Pick<WorkspaceState, 'id' | 'name' | 'repo' | 'branch' | 'createdAt' | 'byHand'>;

const newWorkspace = (birth: Birth): WorkspaceState => ({
  ...birth,
  usedAt: birth.createdAt,
  phase: 'opening',
  prepared: !birth.byHand,
  steppedIn: birth.byHand,
  hadBranch: false,
  merged: [],
  branchDeleted: false,
  atStake: [],
  sessions: [],
  layout: { tabs: [], selected: null },
});

export function evolveWorkspaces(
  state: WithWorkspaces,
  event: Event,
  before: WithWorkspaces,
  time: string,
): void {
  followTasks(state, before, event, time);
  if (event.type === 'WorkspaceStarted') {
    const { workspace: id, prompt, ...about } = event.data;
    const birth = { id, ...about, createdAt: time, byHand: true };
    state.workspaces[id] = { ...newWorkspace(birth), prompt };
    return;
  }
  const named = 'workspace' in event.data ? event.data.workspace : undefined;
  const workspace = findWorkspace(state, typeof named === 'object' ? named.id : named);
  if (!workspace) return;
  workspace.usedAt = time;
  workspace.steppedIn ||= stepsInto(event) !== undefined;
  evolveWorkspace(workspace, event);
  evolveSessions(workspace.sessions, event);
  shareWithTasks(state, workspace, event);
  // Its task makes it again, if that needs it.
  if (event.type === 'WorkspaceLost' && !isUsedByPerson(workspace))
    delete state.workspaces[workspace.id];
}

const NOT_SAVED = 'Its files are not saved in the repo, and could not be merged. ';

function evolveWorkspace(workspace: WorkspaceState, { type, data }: Event): void {
  switch (type) {
    case 'WorkspaceCut':
      Object.assign(workspace, { phase: 'open', place: data.workspace, branchDeleted: false });
      // A task runs `setup` as a step of its own.
      if (data.task === undefined) Object.assign(workspace, { prepared: false, atStake: [] });
      return;
    case 'SetupRan':
      workspace.prepared = true;
      workspace.setupFailure = data.passed ? undefined : data.output;
      return;
    case 'WorkspaceRenamed':
      workspace.name = data.name;
      return;
    case 'LayoutChanged':
      workspace.layout = data.layout;
      return;
    case 'TurnEnded':
      workspace.unsaved = data.work ?? workspace.unsaved;
      if (data.work) delete workspace.setupFailure;
      return;
    case 'WorkImported': {
      const { head, refusal } = data.saved ?? {};
      delete workspace.unsaved;
      workspace.hadBranch ||= Boolean(head) && !refusal;
      if (refusal) workspace.problem = NOT_SAVED + refusal;
      else if (workspace.problem?.startsWith(NOT_SAVED)) delete workspace.problem;
      return;
    }
    case 'WorkspaceReviewed':
      workspace.reviewed = data.diff;
      return;
    case 'WorkspaceApproved':
      delete workspace.reviewed;
      return;
    case 'WorkspaceOffered':
      Object.assign(workspace, { task: data.task, atStake: [], problem: undefined });
      return;
    case 'ArchiveRequested': {
      const { deleteBranch, force, confirmed } = data;
      const archiving = {
        deleteBranch,
        force,
        confirmed,
        findCommits: workspace.steppedIn && !deleteBranch,
      };
      Object.assign(workspace, { archiving, atStake: [], problem: undefined });
      return;
    }
    case 'WorkspaceCommitsFound':
      workspace.unsaved = data.work;
      // Once only: what the repo will not take is then named as being at stake.
      if (workspace.archiving) workspace.archiving.findCommits = false;
      return;
    case 'WorkspaceKept':
      Object.assign(workspace, { archiving: undefined, atStake: data.atStake });
      return;
    case 'WorkspaceArchived':
      if (workspace.archiving?.deleteBranch)
        workspace.branchToDelete = data.branchHead ?? undefined;
      Object.assign(workspace, { phase: 'archived', atStake: data.lost });
      Object.assign(workspace, { place: undefined, archiving: undefined });
      return;
    case 'WorkspaceLost':
      Object.assign(workspace, { phase: 'archived', place: undefined });
      Object.assign(workspace, { archiving: undefined, unsaved: undefined });
      return;
    case 'BranchesTidied':
      Object.assign(workspace, { branchToDelete: undefined, branchDeleted: !data.kept });
      return;
    case 'RestoreRequested':
      Object.assign(workspace, { phase: 'opening', problem: undefined });
      return;
    case 'WorkspaceTroubled':
      if (workspace.phase === 'opening') workspace.phase = 'archived';
      Object.assign(workspace, { problem: data.problem, prepared: true });
      Object.assign(workspace, { archiving: undefined, branchToDelete: undefined });
      return;
    default:
  }
}

/** A task's own events cut, fill and clear its workspace. */
function followTasks(
  state: WithWorkspaces,
  before: WithWorkspaces,
  event: Event,
  time: string,
): void {
  const ofTask = (task: string | undefined) =>
    findWorkspace(state, task === undefined ? task : findTask(before, task)?.workspace?.id);

  switch (event.type) {
    case 'TaskDone':
    case 'TaskCancelled':
      Object.assign(ofTask(event.data.task) ?? {}, { usedAt: time });
      return;
    case 'WorkspaceCut': {
      const { task, workspace: place } = event.data;
      if (task === undefined) return;
      const { id, branch } = place;
      const { title: name = task, repo = '' } = findTask(before, task)?.spec ?? {};
      const birth = { id, name, repo, branch, createdAt: time, byHand: false };
      Object.assign((state.workspaces[id] ??= newWorkspace(birth)), { task, branch });
      return;
    }
    case 'WorkImported':
      if (event.data.work) Object.assign(ofTask(event.data.task) ?? {}, { hadBranch: true });
      return;
    case 'ChangeLanded': {
      const change = before.delivery.changes[event.data.change]?.change;
      const workspace = ofTask(change?.task);
      if (!workspace || change?.content.kind !== 'work') return;
      workspace.merged.push(change.content.head);
      workspace.commit = event.data.commit;
      return;
    }
    case 'WorkspaceRemoved': {
      const workspace = event.data.kept === null ? ofTask(event.data.task) : undefined;
      if (!workspace) return;
      if (isUsedByPerson(workspace))
        Object.assign(workspace, { phase: 'archived', place: undefined });
      else delete state.workspaces[workspace.id];
      return;
    }
    default:
  }
}

function shareWithTasks(state: WithWorkspaces, workspace: WorkspaceState, event: Event): void {
  if (event.type === 'WorkspaceOffered') {
    const { place, branch } = workspace;
    const lent = { workspace: place && { ...place }, branch, setupRan: true };
    Object.assign(findTask(state, event.data.task) ?? {}, lent);
  }
  if (event.type === 'WorkspaceLost') tasksIn(state, workspace.id).forEach(loseWorkspace);
  if (event.type !== 'WorkspaceArchived') return;
  for (const task of tasksIn(state, workspace.id)) {
    delete task.workspace;
    delete task.leftover;
  }
}
