import type { Event, EventType } from '@bloom/contracts';
import type { Task } from '../tasks/state.ts';

export interface Heartbeat {
  /** Time spent paused or held is nobody's stall. */
  releasedAt: string | null;
  digestAt: string | null;
  /** The tasks that have news since then. */
  news: string[];
}

export const noHeartbeat = (): Heartbeat => ({ releasedAt: null, digestAt: null, news: [] });

const NEWS = new Set<EventType>([
  'TaskStarted',
  'TaskDone',
  'TaskBlocked',
  'TaskCancelled',
  'SpecialistReported',
]);

export function evolveHeartbeat(heartbeat: Heartbeat, { type, data }: Event, time: string): void {
  if (type === 'ProjectResumed' || type === 'HoldLifted' || type === 'BudgetSet') {
    heartbeat.releasedAt = time;
  } else if (type === 'DigestSent' || type === 'RunEnded') {
    Object.assign(heartbeat, { digestAt: time, news: [] });
  } else if (NEWS.has(type) && 'task' in data && data.task && !heartbeat.news.includes(data.task)) {
    heartbeat.news.push(data.task);
  }
}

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
