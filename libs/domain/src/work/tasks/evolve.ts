import { dependencyOrder, type Event, type EventType, type TaskSpec } from '@bloom/contracts';
import { type Evolve, evolveBy } from '../../kernel/recorder.ts';
import { evolveApprovals } from './approvals.ts';
import { inPages } from './pages.ts';
import { allTasks, dependentsOf, findTask, isOver, type Task, type WithTasks } from './state.ts';
import { evolveWork, freshCounts, noProgress } from './work.ts';

export const newTask = (spec: TaskSpec): Task => ({
  spec,
  edits: 0,
  phase: 'waiting',
  unmet: 0,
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
  const byId = new Map(allTasks(state).map((task) => [task.spec.id, task]));
  for (const spec of specs) {
    const old = findTask(state, spec.id);
    const moved = old && old.spec.repo !== spec.repo && !isOver(old);
    const { phase, notes, attempts, blockedFor, simulated } = old ?? newTask(spec);
    // What was cut from another repo is of no use here; its branch stays there.
    byId.set(
      spec.id,
      old && !moved
        ? { ...old, spec, edits: old.edits + 1 }
        : { ...newTask(spec), phase, notes, attempts, blockedFor, simulated },
    );
  }

  const rank: Record<string, number> = {};
  const all = [...byId.values()];
  for (const id of dependencyOrder(all.map(({ spec }) => spec)).reverse()) {
    const own = (rank[id] ??= 1);
    for (const other of byId.get(id)?.spec.dependsOn ?? []) {
      rank[other] = Math.max(rank[other] ?? 1, own + 1);
    }
  }

  const dependents = new Map(all.map(({ spec }): [string, number[]] => [spec.id, []]));
  const counted = all.map((task, place) => {
    const needs = [...new Set(task.spec.dependsOn)];
    for (const id of needs) dependents.get(id)?.push(place);
    const unmet = needs.filter((id) => byId.get(id)?.phase !== 'done').length;
    return unmet === task.unmet ? task : { ...task, unmet };
  });
  const ids = [...byId.keys()];
  const place = Object.fromEntries(ids.map((id, at) => [id, at]));
  return { ids, pages: inPages(counted), place, dependents: [...dependents.values()], rank };
}

/** Call it once an event has been folded into `task`. */
export function countForDependents(state: WithTasks, task: Task, before: WithTasks): void {
  const { id } = task.spec;
  const change = Number(findTask(before, id)?.phase === 'done') - Number(task.phase === 'done');
  if (change !== 0) for (const dependent of dependentsOf(state, id)) dependent.unmet += change;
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
