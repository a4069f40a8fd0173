import type { Event, EventType } from '@bloom/contracts';
import { isOver, type Task } from './state.ts';

/** Bloom's own housekeeping, which says nothing of the work. */
const NO_ACTIVITY = new Set<EventType>(['IssueSynced', 'PostQueued']);

/** For every event that names the task. */
export function evolveActivity(task: Task, { type, data }: Event, time: string): void {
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
