import {
  type Event,
  type EventData,
  HANDS_ON,
  type JobInput,
  type Layout,
  type Prompt,
  type SessionSettings,
  type SessionView,
  type Stake,
  stepsInto,
  type Tried,
  type TurnResult,
  type Workspace,
} from '@bloom/contracts';
import { type Evolve, evolveBy, refuse, sure, update } from '../../kernel/recorder.ts';
import type { WithBases } from '../bases/state.ts';
import { findTask, isOver, type Task, tasksWhere } from '../tasks/state.ts';
import { loseWorkspace } from '../tasks/work.ts';

/** A task's or started by hand: a person can work in either. */
export interface WorkspaceState {
  id: string;
  name: string;
  repo: string;
  branch: string;
  /** The branch that it is cut from and merges into, where a person chose one. */
  base?: string;
  createdAt: string;
  /** When anything last happened in it, or to its task. */
  usedAt: string;
  byHand: boolean;
  /** A person has been in it, so its git state is theirs. An agent's own panes do not count. */
  steppedIn: boolean;
  /** The diff that the owner last saw, until they merge. */
  reviewed?: string;
  prompt?: string;
  /** The name that it was started under, by which a repeat of that request is known. */
  firstName?: string;
  /** Set where it is only for trying work out. */
  tries?: Tried;
  /** The task that it was cut for, or that last took it to the merge queue. */
  task?: string;
  phase: 'opening' | 'open' | 'archived';
  place?: Workspace;
  prepared: boolean;
  /** What `setup` printed, if it failed when it last ran. */
  setupFailure?: string;
  /** An agent has had a turn since then, and so has been told. */
  setupTold?: boolean;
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
  failedPrompt?: Prompt;
}

export interface WithWorkspaces extends WithBases {
  workspaces: Record<string, WorkspaceState>;
}

export const findWorkspace = ({ workspaces }: WithWorkspaces, id: string | undefined) =>
  id !== undefined && Object.hasOwn(workspaces, id) ? workspaces[id] : undefined;

export const workspaceOf = (state: WithWorkspaces, id: string) =>
  sure(findWorkspace(state, id), `workspace ${id}`);

const workspaceOfTask = (state: WithWorkspaces, task: string | undefined) =>
  findWorkspace(state, findTask(state, task)?.workspace?.id);

export const noSuchWorkspace = (id: string) =>
  refuse('not_found', `There is no workspace "${id}". \`bloom workspace list\` shows them.`);

/** A person has been in it, so only a person clears it away. */
export const isUsedByPerson = ({ byHand, sessions, layout }: WorkspaceState) =>
  byHand || sessions.length > 0 || layout.tabs.length > 0;

const inWorkspaces = tasksWhere(({ workspace }) => workspace);

export const tasksIn = (state: WithWorkspaces, workspace: string) =>
  inWorkspaces(state).filter((task) => task.workspace?.id === workspace);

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

export const evolveWorkspaces: Evolve<WithWorkspaces> = (state, event, before, time) => {
  followTasks(state, event, before, time);
  if (event.type === 'WorkspaceStarted') {
    const { workspace: id, prompt, ...about } = event.data;
    const birth = { id, ...about, createdAt: time, byHand: true };
    state.workspaces[id] = { ...newWorkspace(birth), prompt, firstName: about.name };
    return;
  }
  const named = 'workspace' in event.data ? event.data.workspace : undefined;
  const workspace = findWorkspace(state, typeof named === 'object' ? named.id : named);
  if (!workspace) return;
  workspace.usedAt = time;
  workspace.steppedIn ||= stepsInto(event) !== undefined;
  evolveWorkspace(workspace, event, before, time);
  evolveSessions(workspace.sessions, event, before, time);
  shareWithTasks(state, workspace, event);
  // Its task makes it again, if that needs it.
  if (event.type === 'WorkspaceLost' && !isUsedByPerson(workspace))
    delete state.workspaces[workspace.id];
};

const NOT_SAVED = 'Its files are not saved in the repo, and could not be merged. ';

const ARCHIVED = { phase: 'archived', place: undefined } as const;

const evolveWorkspace = evolveBy<WorkspaceState>({
  WorkspaceCut({ workspace: place, task }) {
    // A task runs `setup` as a step of its own.
    const unprepared = task === undefined && { prepared: false, atStake: [] };
    return { phase: 'open', place, branchDeleted: false, ...unprepared };
  },
  SetupRequested: () => ({ prepared: false, setupFailure: undefined }),
  SetupRan({ passed, output }) {
    return { prepared: true, setupFailure: passed ? undefined : output, setupTold: false };
  },
  WorkspaceRenamed: ({ name }) => ({ name }),
  LayoutChanged: ({ layout }) => ({ layout }),
  TurnEnded: ({ work }) => work !== null && { unsaved: work, setupTold: true },
  WorkImported({ saved }, workspace) {
    const { head, refusal } = saved ?? {};
    delete workspace.unsaved;
    workspace.hadBranch ||= Boolean(head) && !refusal;
    if (refusal) workspace.problem = NOT_SAVED + refusal;
    else if (workspace.problem?.startsWith(NOT_SAVED)) delete workspace.problem;
  },
  WorkspaceReviewed: ({ diff }) => ({ reviewed: diff }),
  WorkspaceApproved: () => ({ reviewed: undefined }),
  WorkspaceOffered: ({ task }) => ({ task, atStake: [], problem: undefined }),
  ArchiveRequested({ workspace, ...how }, { steppedIn }) {
    const archiving = { ...how, findCommits: steppedIn && !how.deleteBranch };
    return { archiving, atStake: [], problem: undefined };
  },
  WorkspaceCommitsFound({ work }, { archiving }) {
    // Once only: what the repo will not take is then named as being at stake.
    update(archiving, { findCommits: false });
    return { unsaved: work };
  },
  WorkspaceKept: ({ atStake }) => ({ archiving: undefined, atStake }),
  WorkspaceArchived({ branchHead, lost }, workspace) {
    if (workspace.archiving?.deleteBranch) workspace.branchToDelete = branchHead ?? undefined;
    return { ...ARCHIVED, archiving: undefined, atStake: lost };
  },
  WorkspaceLost: () => ({ ...ARCHIVED, archiving: undefined, unsaved: undefined }),
  BranchesTidied: ({ kept }) => ({ branchToDelete: undefined, branchDeleted: !kept }),
  RestoreRequested: () => ({ phase: 'opening', problem: undefined }),
  WorkspaceTroubled({ problem }, workspace) {
    if (workspace.phase === 'opening') workspace.phase = 'archived';
    return { problem, prepared: true, archiving: undefined, branchToDelete: undefined };
  },
});

/** A task's own events cut, fill and clear its workspace. */
const followTasks = evolveBy<WithWorkspaces, WithWorkspaces>({
  TaskDone: ({ task }, state, { time }) => update(workspaceOfTask(state, task), { usedAt: time }),
  TaskCancelled: ({ task }, state, { time }) =>
    update(workspaceOfTask(state, task), { usedAt: time }),
  WorkspaceCut({ task, workspace: { id, branch } }, state, { time }) {
    if (task === undefined) return;
    const { title: name = task, repo = '' } = findTask(state, task)?.spec ?? {};
    const birth = { id, name, repo, branch, createdAt: time, byHand: false };
    update((state.workspaces[id] ??= newWorkspace(birth)), { task, branch });
  },
  WorkImported({ task, work }, state) {
    if (work) update(workspaceOfTask(state, task), { hadBranch: true });
  },
  ChangeLanded({ change, commit }, state, { before }) {
    const { task, content } = before.delivery.changes[change]?.change ?? {};
    const workspace = workspaceOfTask(state, task);
    if (!workspace || content?.kind !== 'work') return;
    workspace.merged.push(content.head);
    workspace.commit = commit;
  },
  BranchesTidied({ task, deleted }, { workspaces }) {
    for (const workspace of Object.values(workspaces)) {
      const isGone = workspace.phase === 'archived' && deleted.includes(workspace.branch);
      if (task !== undefined && isGone) workspace.branchDeleted = true;
    }
  },
  WorkspaceRemoved({ task, kept }, { workspaces }, { before }) {
    const workspace = kept === null && workspaceOfTask(before, task);
    if (!workspace) return;
    if (isUsedByPerson(workspace)) update(workspaces[workspace.id], ARCHIVED);
    else delete workspaces[workspace.id];
  },
});

function shareWithTasks(state: WithWorkspaces, workspace: WorkspaceState, { type, data }: Event) {
  const { id, place, branch } = workspace;
  const lent = { workspace: place && { ...place }, branch, setupRan: true };
  if (type === 'WorkspaceOffered') update(findTask(state, data.task), lent);
  if (type === 'WorkspaceLost') tasksIn(state, id).forEach(loseWorkspace);
  if (type !== 'WorkspaceArchived') return;
  for (const task of tasksIn(state, id))
    update(task, { workspace: undefined, leftover: undefined });
}

const evolveSessions: Evolve<Session[], unknown> = (sessions, event, before, time) => {
  const { type, data } = event;
  if (type === 'SessionOpened') {
    const { session: id, name, agent, settings } = data;
    sessions.push({ id, name, agent, settings, rules: [], prompts: [], taken: 0, ending: null });
  }
  const named = 'inSession' in data ? data.inSession : 'session' in data && data.session;
  const session = sessions.find(({ id }) => id === named);
  if (session) evolveSession(session, event, before, time);
};

const evolveSession = evolveBy<Session>({
  SessionConfigured: ({ settings }) => ({ settings }),
  RuleRemoved: ({ rule }, { rules }) => ({ rules: rules.filter((other) => other !== rule) }),
  PromptSent: ({ prompt }, { prompts }) => ({ prompts: [...prompts, prompt], ending: null }),
  PermissionAnswered({ permission, allowed, advice, rule }, { rules }) {
    if (rule !== undefined) rules.push(rule);
    return { permission: { ...permission, allowed, advice } };
  },
  TurnEnded({ outcome, summary: text, permission }, session) {
    delete session.permission;
    if (outcome === 'needs_permission' && permission) return;
    session.ending = outcome === 'finished' ? null : { outcome: 'failed', text };
    const prompt = session.prompts.shift();
    session.failedPrompt = session.ending ? prompt : undefined;
    session.taken++;
  },
  TurnStopped({ by }, { taken, prompts }) {
    const ending = { outcome: 'stopped', text: `${by} stopped the turn.` } as const;
    return { ending, permission: undefined, taken: taken + prompts.length, prompts: [] };
  },
});
