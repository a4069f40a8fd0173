import { TaskSpec } from '@bloom/contracts';
import { type Recorder, refuse, type Verdict } from '../../kernel/recorder.ts';
import { oneLine, some } from '../../kernel/wording.ts';
import { notify } from '../../records/conversation/conversation.ts';
import { routeOf } from '../tasks/route.ts';
import { allTasks, hasChange, type Task, taskOf, unusedTaskId } from '../tasks/state.ts';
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
    ({ reverts, phase }) => reverts?.commit === commit && phase !== 'cancelled',
  );
  if (earlier) return refuse('conflict', `${earlier.spec.id} undoes ${id} already.`);

  const name = unusedTaskId(state, `revert-${id}`.slice(0, 190));
  const { repo, base, branch, mergeInto, agent, requirements } = task.spec;
  const spec = TaskSpec.parse({
    id: name,
    title: `Revert "${oneLine(task.spec.title)}"`,
    instructions: `Undo what commit ${commit} brought to its first parent, and keep all later work intact.`,
    acceptanceCriteria: [`The change made for "${oneLine(task.spec.title)}" is gone.`],
    ...{ kind: 'revert', repo, base, branch, mergeInto, agent, requirements },
  });
  recorder.emit('TasksPlanned', { tasks: [spec] });
  recorder.emit('RevertRequested', { task: name, reverts: id, commit });
  // On a forge it needs a pull request, and so a branch, which an agent makes.
  if (!route.pulled) recorder.emit('TaskStarted', { task: name, agent: null });

  const dependents = dependentsOf(state, id).map((dependent) => dependent.spec.id);
  const names = some(dependents, 100);
  const text = names ? `Built on ${id}: ${names}.` : `No task was built on ${id}.`;
  recorder.emit('NoteAdded', { task: name, text, author: 'bloom' });
  notify(recorder, 'milestone', `Reverting ${id}. ${text}`);
}

export const revertedTasks = (state: Work) =>
  new Set(
    allTasks(state).flatMap(({ reverts, phase }) => (phase === 'done' && reverts?.task) || []),
  );
