import {
  dependencyOrder,
  type DesignView,
  type EditedTests,
  type Event,
  type Feedback,
  type ImportedWork,
  type Permission,
  type Review,
  type TaskSpec,
  type TaskStatus,
  type TurnResult,
  type Verification,
  type Workspace,
} from '@bloom/contracts';
import { sure } from '../../kernel/jobs.ts';
import { refuse } from '../../kernel/refusals.ts';
import { evolveDeliverable } from '../design/state.ts';
import {
  evolveIssue,
  evolvePull,
  notePullMerged,
  nothingOnGitHub,
  type OnGitHub,
} from '../github/state.ts';
import { evolveActivity } from '../heartbeat/state.ts';
import type { ProjectState } from '../state.ts';
import { evolvePanel, type Panel } from '../team/panel.ts';
import { evolveApprovals } from './approvals.ts';
import { evolveWork, freshCounts, noProgress } from './work.ts';

/** How far the work that was last handed in has come. New work starts from nothing again. */
export interface Progress {
  handedIn: boolean;
  verified: boolean;
  reviewed: boolean;
  signedOff: boolean;
  /** It came from its workspace as the person there approved it. */
  asApproved?: boolean;
  /** The commits that landed it, one for each of its targets so far. */
  landed: string[];
  /** Why it fails `verify`, while it waits for its base to turn green. */
  parked?: string;
  /** What `verify` found that it does to the tests. */
  editedTests?: EditedTests;
}

export interface Task {
  spec: TaskSpec;
  /** How often `spec` has changed. */
  edits: number;
  phase: 'waiting' | 'active' | 'blocked' | 'done' | 'cancelled';
  blockedFor?: string;
  assignedTo?: string;
  /** Who took it up; null for a person. */
  agent: string | null;
  /** A person says that it is done, so there is only their work to gather. */
  byHand: boolean;
  /** An agent has been at work on it since it was taken up. */
  begun: boolean;
  /** It undoes this task's commit. */
  reverts?: { task: string; commit: string };

  attempts: number;
  /** Its next turn is a new attempt. */
  attemptOver: boolean;
  /** What counts to the caps, since a person last let it go on. */
  counts: { attempt: number; round: number; conflict: number };

  workspace?: Workspace;
  /** The branch that its workspace was cut on, which outlives the workspace. */
  branch?: string;
  setupRan: boolean;
  stepsFinished: number;
  /** For the agent's next turn. It is kept until work is handed in. */
  feedback: Feedback[];
  /** An answer has come since the running turn began. */
  answerUnread: boolean;
  permission?: Permission & { allowed: boolean };
  mergeIn?: string;
  session?: string;
  summary: string;
  /** The claim of a turn whose job failed, in case its work is handed in again as it stands. */
  earlierClaim?: string;
  /** What the agent said with `bloom done` in its running turn. */
  claim?: string;

  /** What the last turn left. */
  turnWork?: TurnResult['work'];
  imported: boolean;
  /** Until that is imported: what to go back to, should it be lost with its host. */
  beforeTurn?: Pick<Task, 'stepsFinished' | 'feedback'>;
  /** Its workspace was cut from its own earlier work, so a turn there need add nothing. */
  resumed?: boolean;
  work?: ImportedWork;
  /** The head that was last sent back. Handing it in again is no change. */
  refusedHead?: string;
  gate: {
    /** Paths that a person has allowed to land, and those that its agent was last told to take out. */
    allowed: string[];
    sentBack: string[];
    /** Ignored files of its workspace that a fresh `setup` and `verify` make too. */
    built: string[];
    toldOfIgnored: boolean;
  };
  /** The change that a person merged from its workspace. Whatever differs needs their yes. */
  approvedDiff?: string;
  /** The last work that a person approved in any way, for later work to be compared with. */
  approvedWork?: { base: string; head: string };
  progress: Progress;
  verification?: Verification;
  /** The evidence of the last time that `verify` failed on its work. */
  lastFailure?: string;
  /** It has been sent back because `verify` ran past its time limit. */
  timedOut?: boolean;
  reviews: Review[];
  /** What the last review was of, and how many there have been. */
  reviewed?: { head: string | null; count: number };
  panel?: Panel;
  /** Work that is not code: the Designer's latest studies, or what a person wrote on its issue. */
  design?: DesignView;
  written?: string;
  github: OnGitHub;
  /** What is left to clear away once it is done. */
  leftover?: { stage: 'workspace' | 'branches' };

  notes: { text: string; author: string; time: string }[];
  startedAt?: string;
  completedAt?: string;
  activeAt?: string;
  /** What has been said of its stillness since then. */
  stall?: 'nudged' | 'flagged';
}

export interface Tasks {
  /** In the order of the plan. */
  ids: string[];
  byId: Record<string, Task>;
  /** The length of the longest chain of tasks that starts at each: its place on the critical path. */
  rank: Record<string, number>;
}

export const noTasks = (): Tasks => ({ ids: [], byId: {}, rank: {} });

const newTask = (spec: TaskSpec): Task => ({
  spec,
  edits: 0,
  phase: 'waiting',
  agent: null,
  byHand: false,
  begun: false,
  attempts: 0,
  attemptOver: true,
  counts: freshCounts(),
  setupRan: false,
  stepsFinished: 0,
  feedback: [],
  answerUnread: false,
  summary: '',
  imported: true,
  gate: { allowed: [], sentBack: [], built: [], toldOfIgnored: false },
  progress: noProgress(),
  reviews: [],
  github: nothingOnGitHub(),
  notes: [],
});

export const findTask = ({ tasks }: Pick<ProjectState, 'tasks'>, id: string) =>
  Object.hasOwn(tasks.byId, id) ? tasks.byId[id] : undefined;

const listings = new WeakMap<Tasks, readonly Task[]>();

/** Most standing rules ask for this at every turn, so it is listed once for each state of them. */
export function allTasks({ tasks }: ProjectState): readonly Task[] {
  const known = listings.get(tasks);
  if (known) return known;
  const listing = tasks.ids.flatMap((id) => tasks.byId[id] ?? []);
  // What is not frozen is a draft, and may yet change.
  if (Object.isFrozen(tasks)) listings.set(tasks, listing);
  return listing;
}

export const noSuchTask = (id: string) =>
  refuse('not_found', `There is no task "${id}". \`bloom list\` shows those that there are.`);

export const isOver = ({ phase }: Task) => phase === 'done' || phase === 'cancelled';

export const needsAttention = (task: Task) =>
  task.phase === 'blocked' || (task.stall === 'flagged' && !isOver(task));

export const unmetDependencies = (state: ProjectState, { spec }: Task) =>
  spec.dependsOn.filter((id) => findTask(state, id)?.phase !== 'done');

export function statusOf(state: ProjectState, task: Task): TaskStatus {
  if (task.phase === 'active') return task.begun || !task.agent ? 'in_progress' : 'assigned';
  if (task.phase !== 'waiting') return task.phase;
  if (unmetDependencies(state, task).length > 0) return 'todo';
  return task.assignedTo ? 'assigned' : 'ready_for_agent';
}

export function evolveTasks(state: ProjectState, before: ProjectState, event: Event, time: string) {
  if (event.type === 'TasksPlanned') {
    state.tasks = withSpecs(before.tasks, event.data.tasks);
    return;
  }
  const id = taskIdOf(before, event);
  const task = id === undefined ? undefined : findTask(state, id);
  if (!task) return;
  evolvePhase(task, event, time);
  evolveWork(task, event);
  evolveApprovals(task, event);
  evolvePanel(task, event);
  evolveDeliverable(task, event);
  evolveIssue(task, event, time);
  evolvePull(task, event, time);
  evolveActivity(task, event, time);
  if (event.type === 'ChangeLanded' && before.delivery.changes[event.data.change]?.change.pull) {
    notePullMerged(task);
  }
}

function taskIdOf(before: ProjectState, { type, data }: Event): string | undefined {
  if (type === 'JobRequested') return data.purpose.kind === 'task' ? data.purpose.task : undefined;
  if (type === 'ChangeLanded' || type === 'ChangeReturned') {
    return before.delivery.changes[data.change]?.change.task;
  }
  return 'task' in data ? data.task : undefined;
}

function evolvePhase(task: Task, { type, data }: Event, time: string): void {
  switch (type) {
    case 'TaskAssigned':
      task.assignedTo = data.agent;
      return;
    case 'TaskStarted':
      Object.assign(task, { phase: 'active', agent: data.agent, byHand: data.agent === null });
      task.startedAt ??= time;
      delete task.blockedFor;
      return;
    case 'TaskBlocked':
      Object.assign(task, { phase: 'blocked', blockedFor: data.reason });
      return;
    case 'ReviewOverruled':
      task.phase = 'active';
      delete task.blockedFor;
      return;
    case 'TaskReset':
      Object.assign(task, { phase: 'waiting', byHand: false, begun: false });
      delete task.blockedFor;
      delete task.completedAt;
      return;
    case 'TaskCancelled':
      task.phase = 'cancelled';
      return;
    case 'TaskDone':
      Object.assign(task, { phase: 'done', completedAt: time });
      return;
    case 'NoteAdded':
      task.notes.push({ text: data.text, author: data.author, time });
      return;
    case 'RevertRequested':
      task.reverts = { task: data.reverts, commit: data.commit };
      return;
    default:
  }
}

function withSpecs(tasks: Tasks, specs: readonly TaskSpec[]): Tasks {
  const ids = [...tasks.ids];
  const byId = { ...tasks.byId };
  for (const spec of specs) {
    const old = findTask({ tasks }, spec.id);
    if (!old) ids.push(spec.id);
    const moved = old && old.spec.repo !== spec.repo && !isOver(old);
    const { phase, notes, attempts, blockedFor } = old ?? newTask(spec);
    // What was cut from another repo is of no use here; its branch stays there.
    byId[spec.id] =
      old && !moved
        ? { ...old, spec, edits: old.edits + 1 }
        : { ...newTask(spec), phase, notes, attempts, blockedFor };
  }

  const rank: Tasks['rank'] = {};
  const all = Object.values(byId).map(({ spec }) => spec);
  for (const id of dependencyOrder(all).reverse()) {
    const own = (rank[id] ??= 1);
    for (const other of byId[id]?.spec.dependsOn ?? []) {
      rank[other] = Math.max(rank[other] ?? 1, own + 1);
    }
  }
  return { ids, byId, rank };
}

export const taskOf = (state: ProjectState, id: string) => sure(findTask(state, id), `task ${id}`);

export function unusedTaskId(state: ProjectState, wanted: string): string {
  let id = wanted;
  for (let n = 2; findTask(state, id); n++) id = `${wanted}-${n}`;
  return id;
}
