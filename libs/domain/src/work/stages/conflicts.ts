// A task that the merge queue sent back for a conflict keeps its place. Otherwise each of several
// tasks that edit the same lines would resolve against a branch that the next one then moves.
import type { Next } from '../../kernel/process.ts';
import { some } from '../../kernel/wording.ts';
import { questionHolding } from '../../records/questions/questions.ts';
import { changeOf } from '../delivery/state.ts';
import type { Work } from '../history/state.ts';
import { routeOf } from '../tasks/route.ts';
import { activeTasks, openPull, type Task } from '../tasks/state.ts';
import { personAtWork } from '../workspaces/merging.ts';
import { nextTarget, type Stage } from './stage.ts';

/** One that waits for a person, or for its base to be mended, holds nobody up. */
function keepsPlace(state: Work, task: Task): boolean {
  const { conflictedAt, byHand, progress, spec } = task;
  if (!conflictedAt || byHand || progress.parked !== undefined) return false;
  const isWithPeople = questionHolding(state, spec.id) ?? personAtWork(state, task);
  return !isWithPeople && !(progress.handedIn && openPull(task));
}

const placeOf = ({ conflictedAt = 'never', spec }: Task) => `${conflictedAt} ${spec.id}`;

/** Waits for the first task that `isAhead`, and has work on the same files for the same branch. */
function waitForRival(state: Work, task: Task, isAhead: (other: Task) => boolean): Next<Work> {
  const files = task.work?.files ?? task.spec.paths;
  const targetOf = (each: Task) => routeOf(state, each)?.targets[each.progress.landed.length];
  const rivals = activeTasks(state).filter(
    (other) =>
      other.spec.id !== task.spec.id && other.spec.repo === task.spec.repo && isAhead(other),
  );
  for (const other of rivals.toSorted((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1))) {
    const shared = files.filter((file) => other.work?.files.includes(file));
    if (shared.length > 0 && targetOf(other) === targetOf(task))
      return { wait: `Waiting for ${other.spec.id} to land, as both change ${some(shared, 3)}.` };
  }
}

const isResolvingBefore = (state: Work, task: Task) => (other: Task) =>
  keepsPlace(state, other) && placeOf(other) < placeOf(task);

/** The start rule: a task that names a file which is in conflict would only conflict too. */
export const conflictWait = (state: Work, task: Task) =>
  task.spec.paths.length > 0 || task.work
    ? waitForRival(state, task, (other) => keepsPlace(state, other))
    : undefined;

/** Before a turn that resolves a conflict: whatever is about to land in those files lands first. */
export const resolvingInOrder: Stage = {
  shows: 'working',
  next(state, task) {
    if (task.progress.handedIn || !keepsPlace(state, task)) return;
    const isBefore = isResolvingBefore(state, task);
    const isOffered = ({ spec }: Task) => changeOf(state, spec.id) !== undefined;
    return waitForRival(state, task, (other) => isBefore(other) || isOffered(other));
  },
};

/** Before the merge queue. */
export const landingInOrder: Stage = {
  shows: 'merging',
  next: (state, task, route) =>
    nextTarget(task, route) === undefined
      ? undefined
      : waitForRival(state, task, isResolvingBefore(state, task)),
};
