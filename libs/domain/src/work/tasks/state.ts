import {
  DESIGNER,
  type EditedTests,
  type Event,
  type EventData,
  type Feedback,
  HANDS_ON,
  type ImportedWork,
  type Link,
  type Permission,
  type Review,
  type TaskSpec,
  type TaskStatus,
  type TurnResult,
  type Verification,
  type Workspace,
} from '@bloom/contracts';
import { refuse, sure } from '../../kernel/recorder.ts';
import { count } from '../../kernel/wording.ts';
import type { WithDelivery } from '../delivery/state.ts';
import { indexOf, itemAt, type Pages } from './pages.ts';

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

/** A task's pull request, on whichever forge its repo has. */
export interface PullRequest extends Link {
  state: 'open' | 'closed' | 'merged';
  /** Null where it is Bloom's own. */
  author: string | null;
  fork: boolean;
  head: string;
  /** Bloom's own last push. */
  pushed: string | null;
}

export interface Task {
  spec: TaskSpec;
  /** How often `spec` has changed. */
  edits: number;
  phase: 'waiting' | 'active' | 'blocked' | 'done' | 'cancelled';
  /** How many of its dependencies are not done. */
  unmet: number;
  blockedFor?: string;
  /** It was cancelled because the plan no longer has it. */
  retired?: boolean;
  assignedTo?: string;
  /** Who took it up; null for a person. */
  agent: string | null;
  /** A person says that it is done, so there is only their work to gather. */
  byHand: boolean;
  /** An agent has been at work on it since it was taken up. */
  begun: boolean;
  /** Whether its last turn was simulated. */
  simulated?: boolean;
  /** It undoes this task's commit or, with neither, all that the project has landed in its repo. */
  reverts?: { task?: string; commit?: string };
  /** The task that has undone its change. */
  revertedBy?: string;
  /** The feature's branch that stood in for its repo's main target when it started. */
  gatheredOn?: string;
  /** What it does for a feature, if Bloom added it for one. */
  duty?: EventData<'FeatureTaskAdded'>['duty'];
  /** The branch or commit that it is to merge into the feature's branch. */
  takesIn?: string;
  /** Of a delivery: the work that its pull request was last given. */
  publishedWork?: { base: string; head: string };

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
  /** An answer or a person's review has come since the running turn began. */
  answerUnread: boolean;
  permission?: Permission & { allowed: boolean };
  /** Opened to its sandbox alone. */
  hosts?: string[];
  mergeIn?: string;
  /** When its work first came back for a conflict, which is its place among those on the same files. */
  conflictedAt?: string;
  session?: string;
  /** What its agents have said of all of its work, and the head that this describes. */
  summary: string;
  summaryHead?: string;
  /** What they say is unfinished, untested or doubtful. */
  caveats: string[];
  /** What its agent said in its last turn alone. */
  reply: string;
  /** The claim of a turn whose job failed, in case its work is handed in again as it stands. */
  earlierClaim?: string;
  /** What the agent said with `bloom done` in its running turn. */
  claim?: string;

  /** What the last turn left. */
  turnWork?: TurnResult['work'];
  imported: boolean;
  /** Until that is imported: what to go back to, should it be lost with its host. */
  beforeTurn?: Pick<Task, 'stepsFinished' | 'feedback' | 'summary' | 'caveats'>;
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
  /** It mends a bug, and has been told once that no test of its own shows that. */
  toldOfTest?: boolean;
  /** It has been sent back because `verify` ran past its time limit. */
  timedOut?: boolean;
  reviews: Review[];
  /** What the last review was of, and how many there have been. */
  reviewed?: { head: string | null; count: number };
  /** What a person wrote on its issue, as work that is not code. */
  written?: string;
  issue?: Link;
  /** Set where a person wrote its issue. */
  adoptedAt?: string;
  pull?: PullRequest;
  /** A person's pull request for it that is not yet ready for review. */
  draftPull?: Link & { author: string };
  /** What is left to clear away once it is done. */
  leftover?: { stage: 'workspace' | 'branches' };

  notes: { text: string; author: string; time: string }[];
  startedAt?: string;
  completedAt?: string;
  activeAt?: string;
  /** What has been said of its stillness since then. */
  stall?: 'nudged' | 'flagged';
}

/** A process may keep more on each task, and then names its own type for them. */
export interface WithTasks<T extends Task = Task> extends WithDelivery {
  tasks: {
    /** In the order of the plan. */
    ids: string[];
    pages: Pages<T>;
    /** Where each is in that order. */
    place: Record<string, number>;
    /** By place: the places of the tasks that depend on it. */
    dependents: number[][];
    /** The length of the longest chain of tasks that starts at each: its place on the critical path. */
    rank: Record<string, number>;
  };
}

export const placeOf = ({ tasks: { place } }: WithTasks, id: string | undefined) =>
  (id !== undefined && Object.hasOwn(place, id) ? place[id] : undefined) ?? -1;

export const findTask = <T extends Task>(state: WithTasks<T>, id: string | undefined) =>
  itemAt(state.tasks.pages, placeOf(state, id));

export const taskOf = <T extends Task>(state: WithTasks<T>, id: string) =>
  sure(findTask(state, id), `task ${id}`);

/**
 * Makes an index: a function that lists the tasks which pass `test`, in the order of the plan. It
 * costs what has changed since it was last asked, so make it once, and use it for whatever is asked
 * at every decision. `test` must read nothing but its task.
 */
export function tasksWhere<Tested extends Task = Task>(test: (task: Tested) => unknown) {
  const index = indexOf(test);
  return <T extends Tested>({ tasks }: WithTasks<T>) => index(tasks.pages) as readonly T[];
}

export const allTasks = tasksWhere(() => true);
export const activeTasks = tasksWhere(({ phase }) => phase === 'active');
export const cancelledTasks = tasksWhere(({ phase }) => phase === 'cancelled');
export const openTasks = tasksWhere((task) => !isOver(task));

/** It waits, and all that it depends on is done. */
export const isReady = ({ phase, unmet }: Task) => phase === 'waiting' && unmet === 0;
export const readyToStart = tasksWhere(isReady);

/** It is at work or blocked, or has work that is yet to be saved. */
export const tasksUnderWay = tasksWhere(
  ({ phase, imported }) => phase === 'active' || phase === 'blocked' || !imported,
);

export const hasOpenTasks = (state: WithTasks) => openTasks(state).length > 0;

/** Those that depend on it directly. */
export const dependentsOf = <T extends Task>(state: WithTasks<T>, id: string): T[] =>
  (state.tasks.dependents[placeOf(state, id)] ?? []).map((place) =>
    sure(itemAt(state.tasks.pages, place), `dependent of ${id}`),
  );

/** The task that an event is about, if it is about one. */
export function taskNamed<T extends Task>(
  state: WithTasks<T>,
  { type, data }: Event,
  before: WithTasks,
) {
  const about = type === 'JobRequested' ? (data.purpose.kind === 'task' ? data.purpose : {}) : data;
  const isOfChange = type === 'ChangeLanded' || type === 'ChangeReturned';
  const named = isOfChange ? (before.delivery.changes[data.change]?.change ?? {}) : about;
  return 'task' in named && typeof named.task === 'string'
    ? findTask(state, named.task)
    : undefined;
}

export const openPull = <P extends PullRequest>({ pull }: { pull?: P }) =>
  pull?.state === 'open' ? pull : undefined;

export const purposeOf = ({ spec }: Task) => ({ kind: 'task', task: spec.id }) as const;

export const noSuchTask = (id: string) =>
  refuse('not_found', `There is no task "${id}". \`bloom list\` shows those that there are.`);

export const isOver = ({ phase }: Task) => phase === 'done' || phase === 'cancelled';

export const isDelivery = ({ duty }: Task) => duty === 'deliver';

/** Nothing is left to build, though a feature may still have to land. */
export const isWorkOver = (state: WithTasks) => openTasks(state).every(isDelivery);

export const unmetDependencies = (state: WithTasks, { spec }: Task) =>
  spec.dependsOn.filter((id) => findTask(state, id)?.phase !== 'done');

export function statusOf(task: Task): TaskStatus {
  if (task.phase === 'active') return task.begun || !task.agent ? 'in_progress' : 'assigned';
  if (task.phase !== 'waiting') return task.phase;
  if (task.unmet > 0) return 'todo';
  return task.assignedTo ? 'assigned' : 'ready_for_agent';
}

const reverting = tasksWhere(({ reverts }) => reverts);

/** The task that is taking the whole project out, or has. */
export const wholeRevertOf = (state: WithTasks) =>
  reverting(state).find(
    ({ reverts, phase, revertedBy }) =>
      reverts && !reverts.task && phase !== 'cancelled' && !revertedBy,
  );

/** It is done, and its change has not been taken out again. */
export const stands = ({ phase, revertedBy, reverts }: Task) =>
  phase === 'done' && !revertedBy && !reverts;

const counted = tasksWhere(({ phase, reverts }) => !reverts || phase !== 'done');
const standing = tasksWhere(stands);
const undone = tasksWhere(
  ({ phase, reverts, revertedBy }) => revertedBy && (!reverts || phase !== 'done'),
);

/** What was given up is no longer wanted of the project, and so is no part of `total`. */
export function tallyCounts(state: WithTasks) {
  const [done, reverted] = [standing(state).length, undone(state).length];
  const cancelled = cancelledTasks(state).length;
  return { done, total: counted(state).length - cancelled, reverted, cancelled };
}

/** As in "3 of 4 tasks done, 1 reverted, 1 cancelled". */
export function tally(state: WithTasks): string {
  const { done, total, reverted, cancelled } = tallyCounts(state);
  return [
    `${done} of ${count(total, 'task')} done`,
    ...(reverted > 0 ? [`${reverted} reverted`] : []),
    ...(cancelled > 0 ? [`${cancelled} cancelled`] : []),
  ].join(', ');
}

export function unusedTaskId(state: WithTasks, wanted: string): string {
  let id = wanted;
  for (let n = 2; findTask(state, id); n++) id = `${wanted}-${n}`;
  return id;
}

const related = tasksWhere(({ spec }) => spec.validatedBy ?? spec.parent);

/** A task that checks or reworks another, or its own subtasks, has done its job if it finds nothing to mend. */
export const mayChangeNothing = (state: WithTasks, { spec, duty }: Task) =>
  spec.follows !== undefined ||
  duty !== undefined ||
  spec.kind === HANDS_ON ||
  related(state).some((other) => [other.spec.validatedBy, other.spec.parent].includes(spec.id));

/** Whether anything of the work that was handed in is to land. */
export function hasChange(task: Task): boolean {
  const { work, turnWork, reverts } = task;
  if (!work) return reverts !== undefined;
  // A merge that needed no edit is still to land.
  if (task.takesIn) return true;
  // A restored workspace starts from its own earlier work.
  const isOwn = work.carried === true || turnWork?.changed !== false || task.spec.kind === HANDS_ON;
  return (work.files.length > 0 && isOwn) || openPull(task) !== undefined;
}

/** Ignored files that look like source, and that a fresh `setup` and `verify` were not seen to make. */
export const ignoredSource = ({ turnWork, gate }: Task): string[] =>
  (turnWork?.ignored ?? []).filter((path) => !gate.built.includes(path));

export const mustTellOfIgnored = (task: Task) =>
  !task.byHand && !task.gate.toldOfIgnored && ignoredSource(task).length > 0;

/** Its work is something to read, and nothing of it lands in a repo. */
export const isDeliverable = (task: Task) => task.written !== undefined || task.agent === DESIGNER;

export const isAwaitingSignOff = ({ questions }: WithTasks, { spec }: Task) =>
  questions.open.some(
    ({ task, purpose }) =>
      task === spec.id && ['sign_off', 'sign_off_reason', 'checkpoint'].includes(purpose.kind),
  );

/** Its open pull request or, failing that, a person's draft of one. */
export const openPullOrDraft = (task: Task) => openPull(task) ?? task.draftPull;
