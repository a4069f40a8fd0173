import { type Collaborator, EXTERNAL, type JobType } from '@bloom/contracts';
import { pendingJobs } from '../../kernel/jobs.ts';
import { emit, type Next } from '../../kernel/process.ts';
import { code, count, oneLine, some } from '../../kernel/wording.ts';
import { obstacleTo } from '../../records/budget/budget.ts';
import { hasForge } from '../../records/project/state.ts';
import { prepareBase } from '../bases/red.ts';
import type { Work } from '../history/state.ts';
import { finishTask } from '../tasks/endings.ts';
import {
  AGENT_STEPS,
  type Engineer,
  engineerOf,
  peopleOf,
  type Planned,
  roleFor,
} from '../tasks/engineer.ts';
import { remembered } from '../tasks/pages.ts';
import { pathsOverlap } from '../tasks/paths.ts';
import type { Route } from '../tasks/route.ts';
import {
  activeTasks,
  findTask,
  isAwaitingSignOff,
  isOver,
  isReady,
  readyToStart,
  type Task,
  tasksWhere,
  unmetDependencies,
} from '../tasks/state.ts';

/** Why a task that is ready may not start yet, by the rules of a process above the tasks. */
export type StartRule<State> = (state: State, task: Task) => Next<State>;

export function byRank({ tasks: { rank } }: Work, tasks: readonly Task[]): Task[] {
  return tasks.toSorted((a, b) => (rank[b.spec.id] ?? 0) - (rank[a.spec.id] ?? 0));
}

/** A task keeps its slot while its work is imported between two turns. */
function hasFreeSlot(state: Work): boolean {
  const returning = activeTasks(state).filter(
    ({ agent, imported, progress }) => agent && !imported && !progress.handedIn,
  );
  return slotsTaken(state) + returning.length < state.settings.maxAgents;
}

const sharePaths = ({ spec: a }: Task, { spec: b }: Task) =>
  a.repo === b.repo && pathsOverlap(a.paths, b.paths);

const readyWithoutSlot = remembered((settings: Work['settings']) =>
  tasksWhere(
    (task) =>
      isReady(task) &&
      (task.spec.doneBy !== 'agent' ||
        !engineerOf({ settings }, task) ||
        candidatesFor({ settings }, task).length > 0),
  ),
);

/**
 * Those whose dependencies are done: the longest chain first, but last those that would share paths.
 * It ends once the last slot is taken. Asked again, it gives only those that need none.
 */
export function* readyTasks(state: Work, latest: () => Work): Generator<string> {
  const hadSlot = hasFreeSlot(state);
  const ready = hadSlot ? readyToStart(state) : readyWithoutSlot(state.settings)(state);
  const taken = [...activeTasks(state)];
  const most = taken.length + state.settings.maxAgents;
  const overlapping: Task[] = [];
  const hasFilled = () => hadSlot && !hasFreeSlot(latest());
  for (const task of byRank(state, ready)) {
    if (taken.some((other) => sharePaths(task, other))) {
      overlapping.push(task);
      continue;
    }
    if (taken.length < most) taken.push(task);
    yield task.spec.id;
    if (hasFilled()) return;
  }
  for (const task of overlapping) {
    yield task.spec.id;
    if (hasFilled()) return;
  }
}

export function dependencyWait(state: Work, task: Task): Next<Work> {
  const names = unmetDependencies(state, task).map((id) => {
    const phase = findTask(state, id)?.phase;
    return phase === 'blocked' || phase === 'cancelled' ? `${id} (${phase})` : id;
  });
  return names.length > 0 ? { wait: `Waiting for ${some(names)}.` } : undefined;
}

/** The one rule that starts a task, whatever it came from. */
export function start(state: Work, task: Task, route: Route | undefined): Next<Work> {
  const { id, doneBy, mergeInto } = task.spec;
  const paused = obstacleTo(state, 'RunTurn');
  if (doneBy !== 'agent') {
    const carries = route && (mergeInto ?? hasForge(route.repo));
    if (carries || doneBy === 'person')
      return paused ?? emit('TaskStarted', { task: id, agent: null });
    return paused ?? ((recorder) => finishTask(recorder, id, 'nothing_to_merge'));
  }
  const engineer = engineerOf(state, task);
  if (!engineer) {
    const issue = `#${task.issue?.number}`;
    const onForge =
      roleFor(task) === 'designer'
        ? `comment on issue ${issue} with the design, and label it status:in-review`
        : `open a pull request that closes ${issue}`;
    const how = route?.pulled ? onForge : `do it and run \`bloom done ${id}\``;
    const wait = `Waiting for ${task.assignedTo ?? 'a person or an outside agent'} to ${how}.`;
    return paused ? { wait } : waitForPerson(task, wait);
  }
  return (
    obstacleTo(state, 'RunTurn', engineer.provider) ??
    rivalWait(state, task, engineer) ??
    (hasFreeSlot(state) ? undefined : slotWait(state)) ??
    (route && engineer.steps.includes('cut') ? prepareBase(state, task) : undefined) ??
    emit('TaskStarted', { task: id, agent: engineer.name })
  );
}

export const waitForPerson = ({ spec: { id, title } }: Task, wait: string) => ({
  wait,
  todo: `${id} (${oneLine(title)}): ${wait}`,
});

/** Tasks of one lane, or of one named branch, take turns. */
function rivalWait(state: Work, { spec: { repo, branch } }: Task, { lane }: Engineer): Next<Work> {
  for (const other of (lane ?? branch) === undefined ? [] : activeTasks(state)) {
    const waitFor = (what: string) => ({
      wait: `Waiting for ${other.spec.id}, which has ${what}.`,
    });
    if (branch && other.spec.repo === repo && other.spec.branch === branch)
      return waitFor(code(branch));
    const isInLane = lane && other.agent !== null && engineerOf(state, other)?.lane === lane;
    if (isInLane && !isAwaitingSignOff(state, other)) return waitFor(`the lane ${lane}`);
  }
}

/** Who could be given this task. None where it names its own agent, or the team has no such role. */
export function candidatesFor({ settings }: Pick<Work, 'settings'>, task: Planned): Collaborator[] {
  const { doneBy, agent, agentName } = task.spec;
  if (doneBy !== 'agent' || (task.assignedTo ?? agent ?? agentName) !== undefined) return [];
  const team = settings.defaultAgent === EXTERNAL ? peopleOf(settings) : settings.collaborators;
  return team.filter(({ role }) => role === roleFor(task));
}

const assigned = tasksWhere((task) => task.assignedTo && !isOver(task));

/** The one rule that assigns: a ready task goes to whoever of its role has most room. */
export function assignment(
  state: Work,
  task: Task,
  isWithOthers: (task: Task) => boolean,
): Next<Work> {
  const team = candidatesFor(state, task);
  if (team.length === 0) return;
  // Work that waits for someone else's approval does not count against capacity.
  const isLoad = (other: Task) =>
    other.phase === 'active'
      ? !other.progress.handedIn || (other.agent === null && !isWithOthers(other))
      : other.phase === 'waiting';
  const held = assigned(state).filter(isLoad);
  const share = ({ name, capacity }: Collaborator) =>
    held.filter(({ assignedTo }) => assignedTo === name).length / capacity;
  const [chosen] = team.toSorted((a, b) => share(a) - share(b));
  if (!chosen || share(chosen) >= 1)
    return { wait: `Waiting for a free ${roleFor(task)}: ${some(team.map(({ name }) => name))}.` };
  return (
    obstacleTo(state, 'RunTurn') ?? emit('TaskAssigned', { task: task.spec.id, agent: chosen.name })
  );
}

/** Agents at work, or about to be. Verifying, review and waiting for a person take no slot. */
export function slotsTaken(state: Work): number {
  const taking: JobType[] = Object.values(AGENT_STEPS);
  return pendingJobs(state).filter(({ type }) => taking.includes(type)).length;
}

export const slotWait = ({ settings }: Work) => ({
  wait: `Waiting for a free agent: max_agents allows ${count(settings.maxAgents, 'task')} at once.`,
});
