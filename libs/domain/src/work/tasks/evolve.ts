import { dependencyOrder, type Event, type EventType, type TaskSpec } from '@bloom/contracts';
import { type Evolve, evolveBy } from '../../kernel/recorder.ts';
import { evolveApprovals } from './approvals.ts';
import { findTask, isOver, type Task, type WithTasks } from './state.ts';
import { evolveWork, freshCounts, noProgress } from './work.ts';

export const newTask = (spec: TaskSpec): Task => ({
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
  caveats: [],
  reply: '',
  imported: true,
  gate: { allowed: [], sentBack: [], built: [], toldOfIgnored: false },
  progress: noProgress(),
  reviews: [],
  notes: [],
});

export const evolveTasks = evolveBy<WithTasks, WithTasks>({
  TasksPlanned: ({ tasks }, _, { before }) => ({ tasks: withSpecs(before, tasks) }),
});

/** At each event that names the task. */
export const evolveTask: Evolve<Task, unknown> = (...at) => {
  for (const part of [evolvePhase, evolveWork, evolveApprovals, evolveActivity]) part(...at);
};

const ACTIVE = { phase: 'active', blockedFor: undefined } as const;

const evolvePhase = evolveBy<Task>({
  TaskAssigned: ({ agent }) => ({ assignedTo: agent }),
  TaskStarted({ agent }, { startedAt }, { time }) {
    return { ...ACTIVE, agent, byHand: agent === null, startedAt: startedAt ?? time };
  },
  TaskBlocked: ({ reason }) => ({ phase: 'blocked', blockedFor: reason }),
  ReviewOverruled: () => ACTIVE,
  TaskReset() {
    const ending = { blockedFor: undefined, completedAt: undefined, retired: undefined };
    return { phase: 'waiting', byHand: false, begun: false, revertedBy: undefined, ...ending };
  },
  TaskCancelled: ({ retired }) => ({ phase: 'cancelled', retired }),
  TaskDone: (_, __, { time }) => ({ phase: 'done', completedAt: time }),
  NoteAdded({ text, author }, { notes }, { time }) {
    notes.push({ text, author, time });
  },
  RevertRequested: ({ reverts, commit }) => ({ reverts: { task: reverts, commit } }),
});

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

function evolveActivity(task: Task, { type, data }: Event, _: unknown, time: string): void {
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
