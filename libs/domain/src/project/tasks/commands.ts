import { type Actor, type CommandData, TaskSpec, type TaskStatus } from '@bloom/contracts';
import { jobFor } from '../../kernel/jobs.ts';
import { refuse, type Verdict } from '../../kernel/refusals.ts';
import { oneLine, some } from '../../kernel/wording.ts';
import { notify } from '../conversation/notices.ts';
import { changeOf } from '../delivery/state.ts';
import type { ProjectRecorder, ProjectState } from '../state.ts';
import { blockTask, cancelTask, finishTask, resetTask } from './endings.ts';
import { needsRepo, routeOf } from './route.ts';
import { allTasks, isOver, type Task, taskOf, unusedTaskId } from './state.ts';
import { hasChange } from './steps.ts';

const MAX_NOTES = 500;

const isOverAlready = ({ spec, phase }: Task) =>
  refuse('conflict', `${spec.id} is ${phase}. \`bloom reset ${spec.id}\` queues it again.`);

export function assign(recorder: ProjectRecorder, data: CommandData<'AssignTask'>): Verdict {
  const task = taskOf(recorder.state, data.task);
  if (task.assignedTo === data.agent) return;
  if (isOver(task)) return isOverAlready(task);
  if (task.phase === 'active') {
    return refuse('conflict', `${data.task} is under way. Block it or let it finish first.`);
  }
  recorder.emit('TaskAssigned', data);
}

/** An agent's word is a claim. A person's sends what there is through verify, review and merge. */
export function finish(
  recorder: ProjectRecorder,
  data: CommandData<'FinishTask'>,
  actor: Actor,
): Verdict {
  const { task: id, summary } = data;
  if (actor.kind === 'agent')
    return recorder.emit('DoneClaimed', { task: id, summary: summary ?? '' });
  const refusal = finishByHand(recorder, id);
  return (
    refusal ?? (summary ? addNote(recorder, { task: id, text: summary }, actor.id) : undefined)
  );
}

function finishByHand(recorder: ProjectRecorder, id: string): Verdict {
  const { state } = recorder;
  const task = taskOf(state, id);
  if (task.phase === 'done') return;
  if (task.phase === 'cancelled') return isOverAlready(task);
  if (!needsRepo(task.spec)) {
    return finishTask(recorder, id, 'declared');
  }
  if (task.phase === 'active' && (task.progress.handedIn || task.byHand)) {
    return refuse(
      'conflict',
      `${id} is handed in, and is done once delivered. See \`bloom show ${id}\`.`,
    );
  }
  if (changeOf(state, id) || jobFor(state, { kind: 'tidy', task: id })) {
    return refuse('conflict', `${id} is still being stopped. Try again in a moment.`);
  }
  resetTask(recorder, id);
  recorder.emit('TaskStarted', { task: id, agent: null });
}

export function block(
  recorder: ProjectRecorder,
  data: CommandData<'BlockTask'>,
  actor: Actor,
): Verdict {
  const task = taskOf(recorder.state, data.task);
  const reason = data.reason ?? `${actor.id} blocked it.`;
  if (isOver(task)) return isOverAlready(task);
  if (task.phase === 'blocked' && (!data.reason || task.blockedFor === reason)) return;
  if (actor.kind !== 'agent') return blockTask(recorder, data.task, reason);
  // Its turn runs to its end, so that what it has done is committed.
  recorder.emit('TaskBlocked', { task: data.task, reason });
  notify(recorder, 'warning', `${actor.id} blocked ${data.task}: ${reason}`);
}

export function addNote(
  recorder: ProjectRecorder,
  note: CommandData<'AddNote'>,
  author: string,
): Verdict {
  if (taskOf(recorder.state, note.task).notes.length >= MAX_NOTES) {
    return refuse('conflict', `A task may have at most ${MAX_NOTES} notes.`);
  }
  recorder.emit('NoteAdded', { ...note, author });
}

export function reset(recorder: ProjectRecorder, id: string): Verdict {
  if (taskOf(recorder.state, id).phase !== 'waiting') resetTask(recorder, id);
}

export function cancel(recorder: ProjectRecorder, id: string): Verdict {
  const { phase } = taskOf(recorder.state, id);
  if (phase === 'done')
    return refuse('conflict', `${id} is done. \`bloom revert ${id}\` undoes it.`);
  if (phase !== 'cancelled') cancelTask(recorder, id);
}

/** As near to `status` as the rules let a person come, from a plan file or by an answer. */
export function setStatus(recorder: ProjectRecorder, id: string, status: TaskStatus, why: string) {
  const task = taskOf(recorder.state, id);
  if (status === 'done') finishByHand(recorder, id);
  else if (status === 'cancelled') cancel(recorder, id);
  else if (status === 'blocked') {
    if (!isOver(task) && task.phase !== 'blocked') blockTask(recorder, id, why);
  } else if (task.phase !== 'active') reset(recorder, id);
}

function builtOn(state: ProjectState, id: string): Task[] {
  const found = new Set([id]);
  const tasks = allTasks(state);
  for (const known of found) {
    for (const { spec } of tasks) if (spec.dependsOn.includes(known)) found.add(spec.id);
  }
  return tasks.filter(({ spec, startedAt }) => spec.id !== id && found.has(spec.id) && startedAt);
}

function whyNoRevert({ history }: ProjectState, id: string): string {
  const landing = history.landings.findLast(({ task }) => task === id);
  if (!landing) return `Bloom has merged nothing for ${id}, so there is nothing to revert.`;
  return (
    `Bloom reverts only what a task was done with. Other work of ${id} landed on ${landing.target} ` +
    `as ${landing.commit.slice(0, 12)}: undo that with git, or with a new task.`
  );
}

/** A revert is a task that starts at the merge queue. It meets an agent only if it is sent back. */
export function revert(recorder: ProjectRecorder, id: string): Verdict {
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
  // On GitHub it needs a pull request, and so a branch, which an agent makes.
  if (!route.pulled) recorder.emit('TaskStarted', { task: name, agent: null });

  const dependents = builtOn(state, id).map((dependent) => dependent.spec.id);
  const text =
    dependents.length > 0
      ? `Built on ${id}: ${some(dependents, 100)}.`
      : `No task was built on ${id}.`;
  recorder.emit('NoteAdded', { task: name, text, author: 'bloom' });
  notify(recorder, 'milestone', `Reverting ${id}. ${text}`);
}
