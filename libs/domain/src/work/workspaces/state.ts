import {
  type EventData,
  HANDS_ON,
  type JobInput,
  type Layout,
  type Prompt,
  type SessionSettings,
  type SessionView,
  type Stake,
  type TurnResult,
  type Workspace,
} from '@bloom/contracts';
import { refuse, sure } from '../../kernel/recorder.ts';
import type { WithBases } from '../bases/state.ts';
import { allTasks, findTask, isOver, type Task } from '../tasks/state.ts';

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

export interface Session {
  id: string;
  name: string;
  agent: string;
  settings: SessionSettings;
  rules: string[];
  /** The first is the one that is being worked on, or is next. */
  prompts: Prompt[];
  /** How many prompts are behind it. */
  taken: number;
  /** The answer that its turn goes on with. */
  permission?: JobInput<'RunTurn'>['permission'];
  ending: SessionView['ending'];
}

export interface WithWorkspaces extends WithBases {
  workspaces: Record<string, WorkspaceState>;
}

export const findWorkspace = ({ workspaces }: WithWorkspaces, id: string | undefined) =>
  id !== undefined && Object.hasOwn(workspaces, id) ? workspaces[id] : undefined;

export const workspaceOf = (state: WithWorkspaces, id: string) =>
  sure(findWorkspace(state, id), `workspace ${id}`);

export const workspaceOfTask = (state: WithWorkspaces, task: string | undefined) =>
  findWorkspace(state, findTask(state, task)?.workspace?.id);

export const noSuchWorkspace = (id: string) =>
  refuse('not_found', `There is no workspace "${id}". \`bloom workspace list\` shows them.`);

/** A person has been in it, so only a person clears it away. */
export const isUsedByPerson = ({ byHand, sessions, layout }: WorkspaceState) =>
  byHand || sessions.length > 0 || layout.tabs.length > 0;

export const tasksIn = (state: WithWorkspaces, workspace: string) =>
  allTasks(state).filter((task) => task.workspace?.id === workspace);

export const findSession = ({ sessions }: WorkspaceState, id: string) =>
  sessions.find((session) => session.id === id);

export const noSuchSession = (id: string) => refuse('not_found', `There is no session "${id}".`);

/** First the one that had it last. A task that is reset shares it with a merge that was made of it since. */
export function tasksOfWorkspace(state: WithWorkspaces, { id, task }: WorkspaceState): Task[] {
  const last = findTask(state, task);
  return last ? [last, ...(last.spec.kind === HANDS_ON ? tasksIn(state, id) : [])] : [];
}

/** The task that has a workspace in hand. */
export const liveTaskOf = (state: WithWorkspaces, workspace: WorkspaceState) =>
  tasksOfWorkspace(state, workspace).find((task) => !isOver(task));
