import {
  type Event,
  type EventData,
  type Layout,
  type Stake,
  stepsInto,
  type TurnResult,
  type Workspace,
} from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { refuse } from '../../kernel/refusals.ts';
import type { ProjectState } from '../state.ts';
import { allTasks, findTask } from '../tasks/state.ts';
import { loseWorkspace } from '../tasks/work.ts';
import { evolveSessions, type Session } from './session-state.ts';

/** A task's or started by hand: a person can work in either. */
export interface WorkspaceState {
  id: string;
  name: string;
  repo: string;
  branch: string;
  createdAt: string;
  /** When anything last happened in it, or to its task. */
  usedAt: string;
  byHand: boolean;
  /** A person has been in it, so its git state is theirs. An agent's own panes do not count. */
  steppedIn: boolean;
  /** The diff that the owner last saw, until they merge. */
  reviewed?: string;
  prompt?: string;
  /** The task that it was cut for, or that last took it to the merge queue. */
  task?: string;
  phase: 'opening' | 'open' | 'archived';
  place?: Workspace;
  prepared: boolean;
  setupFailure?: string;
  /** What a session's turn left, or a person committed, until it is in the repo. */
  unsaved?: NonNullable<TurnResult['work']>;
  /** Its branch has been in the repo, so cutting it afresh would hide a loss. */
  hadBranch: boolean;
  /** The heads that have landed. */
  merged: string[];
  commit?: string;
  archiving?: Omit<EventData<'ArchiveRequested'>, 'workspace'> & { findCommits: boolean };
  /** Its branch is to be deleted, if it still holds no more than this. */
  branchToDelete?: string;
  branchDeleted: boolean;
  atStake: Stake[];
  problem?: string;
  sessions: Session[];
  layout: Layout;
}

export type Workspaces = Record<string, WorkspaceState>;

export const findWorkspace = ({ workspaces }: ProjectState, id: string | undefined) =>
  id !== undefined && Object.hasOwn(workspaces, id) ? workspaces[id] : undefined;

export const workspaceOf = (state: ProjectState, id: string) =>
  sure(findWorkspace(state, id), `workspace ${id}`);

export const noSuchWorkspace = (id: string) =>
  refuse('not_found', `There is no workspace "${id}". \`bloom workspace list\` shows them.`);

/** A person has been in it, so only a person clears it away. */
export const isInhabited = ({ byHand, sessions, layout }: WorkspaceState) =>
  byHand || sessions.length > 0 || layout.tabs.length > 0;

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
  state: ProjectState,
  before: ProjectState,
  event: Event,
  time: string,
): void {
  followTasks(state, before, event, time);
  if (event.type === 'WorkspaceStarted') {
    const { workspace: id, prompt, ...about } = event.data;
    const birth = { id, ...about, createdAt: time, byHand: true };
    state.workspaces[id] = { ...newWorkspace(birth), prompt };
    return;
  }
  const id = 'workspace' in event.data ? event.data.workspace : undefined;
  const workspace = typeof id === 'string' ? findWorkspace(state, id) : undefined;
  if (!workspace) return;
  workspace.usedAt = time;
  workspace.steppedIn ||= stepsInto(event) !== undefined;
  evolveWorkspace(workspace, event);
  evolveSessions(workspace.sessions, event);
  lendToTasks(state, workspace, event);
  // Its task makes it again, if that needs it.
  if (event.type === 'WorkspaceLost' && !isInhabited(workspace))
    delete state.workspaces[workspace.id];
}

const NOT_SAVED = 'Its files are not saved in the repo, and could not be merged. ';

function evolveWorkspace(workspace: WorkspaceState, { type, data }: Event): void {
  switch (type) {
    case 'WorkspaceOpened':
      Object.assign(workspace, { phase: 'open', place: data.place, prepared: false });
      Object.assign(workspace, { branchDeleted: false, atStake: [] });
      return;
    case 'WorkspacePrepared':
      workspace.prepared = true;
      workspace.setupFailure = data.passed ? undefined : data.output;
      return;
    case 'WorkspaceRenamed':
      workspace.name = data.name;
      return;
    case 'LayoutChanged':
      workspace.layout = data.layout;
      return;
    case 'SessionTurnEnded':
      workspace.unsaved = data.result.work ?? workspace.unsaved;
      if (data.result.work) delete workspace.setupFailure;
      return;
    case 'WorkspaceSaved':
      delete workspace.unsaved;
      workspace.hadBranch ||= data.head !== null && !data.refusal;
      if (data.refusal) workspace.problem = NOT_SAVED + data.refusal;
      else if (workspace.problem?.startsWith(NOT_SAVED)) delete workspace.problem;
      return;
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
    case 'WorkspaceBranchTidied':
      Object.assign(workspace, { branchToDelete: undefined, branchDeleted: data.deleted });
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
function followTasks(state: ProjectState, before: ProjectState, event: Event, time: string): void {
  const ofTask = (task: string | undefined) =>
    findWorkspace(state, task === undefined ? task : findTask(before, task)?.workspace?.id);

  switch (event.type) {
    case 'TaskDone':
    case 'TaskCancelled':
      Object.assign(ofTask(event.data.task) ?? {}, { usedAt: time });
      return;
    case 'WorkspaceCut': {
      const { task, workspace: place } = event.data;
      const { id, branch } = place;
      const { title: name = task, repo = '' } = findTask(before, task)?.spec ?? {};
      const birth = { id, name, repo, branch, createdAt: time, byHand: false };
      const workspace = (state.workspaces[id] ??= newWorkspace(birth));
      Object.assign(workspace, { task, place, branch, phase: 'open', branchDeleted: false });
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
      if (isInhabited(workspace)) Object.assign(workspace, { phase: 'archived', place: undefined });
      else delete state.workspaces[workspace.id];
      return;
    }
    default:
  }
}

function lendToTasks(state: ProjectState, workspace: WorkspaceState, event: Event): void {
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

export const tasksIn = (state: ProjectState, workspace: string) =>
  allTasks(state).filter((task) => task.workspace?.id === workspace);

export const findSession = ({ sessions }: WorkspaceState, id: string) =>
  sessions.find((session) => session.id === id);

export const noSuchSession = (id: string) => refuse('not_found', `There is no session "${id}".`);
