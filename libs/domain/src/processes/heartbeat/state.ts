import type { Event, EventType } from '@bloom/contracts';
import type { WithPanels } from '../specialists/panel.ts';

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

export function evolveHeartbeat(
  { heartbeat }: WithHeartbeat,
  { type, data }: Event,
  _: unknown,
  time: string,
): void {
  if (type === 'ProjectResumed' || type === 'HoldLifted' || type === 'BudgetSet') {
    heartbeat.releasedAt = time;
  } else if (type === 'DigestSent' || (type === 'RunEnded' && !data.run)) {
    Object.assign(heartbeat, { digestAt: time, news: [] });
  } else if (NEWS.has(type) && 'task' in data && data.task && !heartbeat.news.includes(data.task)) {
    heartbeat.news.push(data.task);
  }
}

export interface WithHeartbeat extends WithPanels {
  heartbeat: Heartbeat;
}
