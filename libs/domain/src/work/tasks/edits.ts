import { type Actor, findCycle, MAX_TASKS, type PlanEdits, type TaskSpec } from '@bloom/contracts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { findRepo } from '../../records/project/state.ts';
import { questionFor } from '../../records/questions/questions.ts';
import { addNote, setStatus } from './commands.ts';
import { cancelTask, finishTask, resetTask } from './endings.ts';
import { allTasks, findTask, isOver, statusOf, type WithTasks } from './state.ts';

/** Why these tasks cannot join the project's, or null. */
export function planProblem(state: WithTasks, tasks: readonly TaskSpec[]): string | null {
  const specs = new Map(allTasks(state).map(({ spec }) => [spec.id, spec]));
  for (const spec of tasks) specs.set(spec.id, spec);
  if (specs.size > MAX_TASKS) return `A project may have at most ${MAX_TASKS} tasks.`;
  if (new Set(tasks.map(({ id }) => id)).size < tasks.length) return 'Two tasks have the same id.';
  for (const { id, dependsOn, repo, doneBy } of tasks) {
    const unknown = dependsOn.find((other) => !specs.has(other));
    if (unknown !== undefined) return `${id} depends on ${unknown}, which is not a task.`;
    if (doneBy !== 'agent') continue;
    if (repo !== undefined && !findRepo(state, repo))
      return `${id} names the unknown repo ${repo}.`;
    if (repo === undefined && !state.folder) return `${id} has no repo, and the project no folder.`;
  }
  const cycle = findCycle([...specs.values()]);
  return cycle && `These tasks wait for one another: ${cycle.join(' → ')}.`;
}

/** Work under way that started from other code, or is bound elsewhere, must start again. */
function movesTheWork(old: TaskSpec, next: TaskSpec): boolean {
  const fields = ['repo', 'base', 'branch', 'mergeInto', 'doneBy'] as const;
  const gained = next.dependsOn.some((id) => !old.dependsOn.includes(id));
  return gained || fields.some((field) => old[field] !== next[field]);
}

export function editPlan(recorder: Recorder<WithTasks>, edits: PlanEdits, actor: Actor): Verdict {
  const before = recorder.state;
  const problem = planProblem(before, edits.tasks);
  if (problem) return refuse('invalid', problem);

  const tasks = edits.tasks.filter(
    (spec) => JSON.stringify(spec) !== JSON.stringify(findTask(before, spec.id)?.spec),
  );
  for (const spec of tasks) {
    const task = findTask(before, spec.id);
    if (task?.phase === 'active' && movesTheWork(task.spec, spec)) resetTask(recorder, spec.id);
    // Whatever it was stuck on in the project's folder, a workspace is a new start.
    const gainsRepo = task?.spec.repo === undefined && spec.repo !== undefined;
    const isStuck = questionFor(before, { kind: 'stuck', task: spec.id });
    if (task?.phase === 'blocked' && gainsRepo && isStuck) resetTask(recorder, spec.id);
  }
  if (tasks.length > 0) recorder.emit('TasksPlanned', { tasks });

  for (const id of edits.removed) {
    const task = findTask(recorder.state, id);
    if (task && !isOver(task)) cancelTask(recorder, id, { retired: true });
  }
  for (const { task: id, from, to } of edits.statuses) {
    const known = findTask(before, id);
    if (!findTask(recorder.state, id) || from !== (known ? statusOf(known) : null)) continue;
    if (!known && to === 'done') finishTask(recorder, id, 'declared');
    else setStatus(recorder, id, to, 'It was set to blocked in the plan file.');
  }
  for (const note of edits.notes) {
    const notes = findTask(recorder.state, note.task)?.notes;
    if (notes && !notes.some(({ text }) => text === note.text)) addNote(recorder, note, actor.id);
  }
}
