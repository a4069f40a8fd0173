import { BASE_FIX, HANDS_ON, TaskSpec, uniqueSlug } from '@bloom/contracts';
import { evolveBy, type Recorder, refuse, update, type Verdict } from '../../kernel/recorder.ts';
import { oneLine, some } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { branchPrefix } from '../../records/project/state.ts';
import { newTask } from '../tasks/evolve.ts';
import { routeOf } from '../tasks/route.ts';
import {
  allTasks,
  hasChange,
  isDelivery,
  stands,
  type Task,
  taskOf,
  tasksWhere,
  unusedTaskId,
} from '../tasks/state.ts';
import type { Work } from './state.ts';

function dependentsOf(state: Work, id: string): Task[] {
  const found = new Set([id]);
  const tasks = allTasks(state);
  for (const known of found) {
    for (const { spec } of tasks) if (spec.dependsOn.includes(known)) found.add(spec.id);
  }
  return tasks.filter(({ spec, startedAt }) => spec.id !== id && found.has(spec.id) && startedAt);
}

function whyNoRevert({ history }: Work, id: string): string {
  const landing = history.landings.findLast(({ task }) => task === id);
  if (!landing) return `Bloom has merged nothing for ${id}, so there is nothing to revert.`;
  return (
    `Bloom reverts only what a task was done with. Other work of ${id} landed on ${landing.target} ` +
    `as ${landing.commit.slice(0, 12)}: undo that with git, or with a new task.`
  );
}

/** A revert is a task that starts at the merge queue. It meets an agent only if it is sent back. */
export function revert(recorder: Recorder<Work>, { task: id }: { task: string }): Verdict {
  const { state } = recorder;
  const task = taskOf(state, id);
  const route = routeOf(state, task);
  // On a branch that others share, only the first landing is this task's own, unless it added nothing there.
  const { landed } = task.progress;
  const commit = hasChange(task) && !task.work?.carried ? landed[0] : landed.at(-1);
  if (task.phase !== 'done' || !commit || !route) return refuse('conflict', whyNoRevert(state, id));
  const earlier = allTasks(state).find(
    ({ reverts, phase, revertedBy }) =>
      reverts?.commit === commit && phase !== 'cancelled' && !revertedBy,
  );
  const undoer = task.revertedBy ?? earlier?.spec.id;
  if (undoer) return refuse('conflict', `${undoer} undoes ${id} already.`);

  const { repo, base, mergeInto, agent, requirements } = task.spec;
  const name = planRevert(recorder, {
    id: `revert-${id}`,
    title: `Revert "${oneLine(task.spec.title)}"`,
    instructions: `Undo what commit ${commit} brought to its first parent, and keep all later work intact.`,
    acceptanceCriteria: [`The change made for "${oneLine(task.spec.title)}" is gone.`],
    branch: isDelivery(task) || task.reverts ? undefined : task.spec.branch,
    ...{ repo, base, mergeInto, agent, requirements },
  });
  recorder.emit('RevertRequested', { task: name, reverts: id, commit });
  recorder.emit('TaskStarted', { task: name, agent: null });

  const dependents = dependentsOf(state, id).map((dependent) => dependent.spec.id);
  const names = some(dependents, 100);
  const text = names ? `Built on ${id}: ${names}.` : `No task was built on ${id}.`;
  recorder.emit('NoteAdded', { task: name, text, author: 'bloom' });
  notify(recorder, 'milestone', `Reverting ${id}. ${text}`, { kind: 'task', task: name });
}

/** Gives the task's id. On a forge the revert needs a pull request, so git first makes it on a branch. */
export function planRevert(
  recorder: Recorder<Work>,
  wanted: Partial<TaskSpec> & { id: string },
): string {
  const { state } = recorder;
  const id = unusedTaskId(state, wanted.id.slice(0, 190));
  const spec = TaskSpec.parse({ ...wanted, id, kind: 'revert' });
  const { pulled, targets } = routeOf(state, newTask(spec)) ?? {};
  const branch = `${branchPrefix(state)}-${uniqueSlug(id)}`;
  const viaBranch = pulled && targets?.length === 1 && { base: pulled, branch, mergeInto: pulled };
  recorder.emit('TasksPlanned', { tasks: [{ ...spec, ...viaBranch }] });
  return id;
}

/** The tasks whose changes a revert takes out. A feature's delivery takes its tasks with it. */
export function undoneBy(state: Work, { spec, reverts }: Task): Task[] {
  if (!reverts) return [];
  const standing = allTasks(state).filter(stands);
  if (reverts.task === undefined)
    return standing.filter((task) => task.spec.repo === spec.repo && task.spec.kind !== BASE_FIX);
  const task = taskOf(state, reverts.task);
  const isPart = ({ gatheredOn }: Task) => isDelivery(task) && gatheredOn === task.spec.branch;
  return [task, ...standing.filter(isPart)];
}

export const evolveReverts = evolveBy<Work, Work>({
  ProjectRevertRequested: (_, { history }) => update(history, { withdrawal: {} }),
  ProjectRevertPlanned({ tasks }, state) {
    state.history.withdrawal = { tasks };
    for (const id of tasks) taskOf(state, id).reverts = {};
  },
  TaskDone({ task: id }, state, { before }) {
    const task = taskOf(before, id);
    for (const { spec, reverts } of undoneBy(before, task)) {
      taskOf(state, spec.id).revertedBy = id;
      if (!reverts) continue;
      // What that revert had taken out is back.
      for (const other of allTasks(before))
        if (other.revertedBy === spec.id) delete taskOf(state, other.spec.id).revertedBy;
      if (!reverts.task) delete state.history.withdrawal;
    }
  },
  TaskCancelled({ task }, { history }) {
    if (history.withdrawal?.tasks?.includes(task)) delete history.withdrawal;
  },
  // A plan file can give the project new work.
  TaskStarted({ task }, { history }, { before }) {
    const { kind } = taskOf(before, task).spec;
    if (!['revert', HANDS_ON, BASE_FIX].includes(kind)) delete history.withdrawal;
  },
});

const undoneTasks = tasksWhere(({ revertedBy }) => revertedBy);

/** The project had landed something, and all of that has been taken out. */
export function isReverted(state: Work): boolean {
  const { withdrawal } = state.history;
  if (withdrawal)
    return withdrawal.tasks?.every((id) => taskOf(state, id).phase === 'done') ?? false;
  return (
    undoneTasks(state).length > 0 && !allTasks(state).some((task) => stands(task) && !task.duty)
  );
}

/** False where the plan is kept in files, which only their owner changes, and once it is taken out whole. */
export const mayChangePlan = ({ plan, history }: Work) =>
  plan.approved && plan.prd !== null && !history.withdrawal;
