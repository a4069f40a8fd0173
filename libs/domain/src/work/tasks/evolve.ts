import { dependencyOrder, type Event, type EventType, type TaskSpec } from '@bloom/contracts';
import { evolveApprovals } from './approvals.ts';
import { findTask, isOver, type Task, taskNamed, type WithTasks } from './state.ts';
import { evolveWork, freshCounts, noProgress } from './work.ts';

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
  notes: [],
});

export function evolveTasks(state: WithTasks, event: Event, before: WithTasks, time: string) {
  if (event.type === 'TasksPlanned') state.tasks = withSpecs(before, event.data.tasks);
  const task = taskNamed(state, event, before);
  if (!task) return;
  evolvePhase(task, event, time);
  evolveWork(task, event);
  evolveApprovals(task, event);
  evolveActivity(task, event, time);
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
      delete task.retired;
      return;
    case 'TaskCancelled':
      Object.assign(task, { phase: 'cancelled', retired: data.retired });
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

function withSpecs(state: WithTasks, specs: readonly TaskSpec[]): WithTasks['tasks'] {
  const ids = [...state.tasks.ids];
  const byId = { ...state.tasks.byId };
  for (const spec of specs) {
    const old = findTask(state, spec.id);
    if (!old) ids.push(spec.id);
    const moved = old && old.spec.repo !== spec.repo && !isOver(old);
    const { phase, notes, attempts, blockedFor } = old ?? newTask(spec);
    // What was cut from another repo is of no use here; its branch stays there.
    byId[spec.id] =
      old && !moved
        ? { ...old, spec, edits: old.edits + 1 }
        : { ...newTask(spec), phase, notes, attempts, blockedFor };
  }

  const rank: Record<string, number> = {};
  const all = Object.values(byId).map(({ spec }) => spec);
  for (const id of dependencyOrder(all).reverse()) {
    const own = (rank[id] ??= 1);
    for (const other of byId[id]?.spec.dependsOn ?? []) {
      rank[other] = Math.max(rank[other] ?? 1, own + 1);
    }
  }
  return { ids, byId, rank };
}

/** Bloom's own housekeeping, which says nothing of the work. */
const NO_ACTIVITY = new Set<EventType>(['IssueSynced', 'PostQueued']);

/** For every event that names the task. */
function evolveActivity(task: Task, { type, data }: Event, time: string): void {
  if (type === 'TaskNudged') task.stall = 'nudged';
  else if (type === 'TaskFlagged') task.stall = 'flagged';
  else if (!NO_ACTIVITY.has(type)) {
    const at = type === 'ActivitySeen' ? data.at : time;
    if (Date.parse(at) < Date.parse(task.activeAt ?? at)) return;
    task.activeAt = at;
    delete task.stall;
  }
}

export const needsAttention = (task: Task) =>
  task.phase === 'blocked' || (task.stall === 'flagged' && !isOver(task));
