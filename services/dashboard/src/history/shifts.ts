import type { LogEvent } from '../api/resources.ts';
import { dataOf } from './event-data.ts';

/** A stretch of one worker's time. `end` is null while it lasts. */
export interface Shift {
  worker: string;
  task: string | undefined;
  doing: string;
  start: number;
  end: number | null;
}

const ENDINGS = ['JobSucceeded', 'JobFailed', 'JobCancelled'];

/**
 * Who worked when. An engineer's shift begins when it has a slot, not when its turn is asked for.
 * The log does not say when the tester had one.
 */
export function shiftsOf(events: readonly LogEvent[]): Shift[] {
  const shifts: Shift[] = [];
  const agents = new Map<string | undefined, string | undefined>();
  const turns = new Map<string | undefined, string>();
  const running = new Map<string, Shift>();

  for (const event of events) {
    if (!/^(Job|TurnBegan|TaskStarted|TaskAssigned)/.test(event.type)) continue;
    const { task, agent, job = '', type = '', provider, purpose } = dataOf(event);
    const time = Date.parse(event.time);
    const begin = (id: string, worker: string, on: string | undefined, doing: string) => {
      const shift = { worker, task: on, doing, start: time, end: null };
      running.set(id, shift);
      shifts.push(shift);
    };

    if (ENDINGS.includes(event.type)) {
      const shift = running.get(job);
      if (shift) shift.end = time;
      running.delete(job);
    } else if (event.type === 'TurnBegan') {
      begin(turns.get(task) ?? '', agents.get(task) ?? 'Agent', task, 'Turn');
    } else if (event.type !== 'JobRequested') agents.set(task, agent);
    else if (purpose?.kind === 'tester') begin(job, 'Tester', undefined, 'Turn');
    else if (type === 'RunChecks') begin(job, 'Checks', undefined, type);
    else if (type === 'RunTurn') turns.set(purpose?.task, job);
    else if (type === 'Verify') begin(job, 'Verify', purpose?.task, type);
    else if (provider) {
      const worker = purpose?.kind === 'specialist' ? 'Specialists' : 'Product Owner';
      begin(job, worker, purpose?.task, type);
    }
  }
  return shifts;
}

/** Each worker's shifts, in as few rows as keep them from overlapping. */
export function rowsOf(shifts: Shift[]): Map<string, Shift[][]> {
  const workers = new Map<string, Shift[][]>();
  for (const shift of shifts) {
    const rows = workers.get(shift.worker) ?? [];
    workers.set(shift.worker, rows);
    const free = rows.find((row) => (row.at(-1)?.end ?? Infinity) <= shift.start);
    if (free) free.push(shift);
    else rows.push([shift]);
  }
  return workers;
}

/** The most that one idle stretch may take of the picture, as a share of the busy time. */
const IDLE_SHARE = 0.15;

/**
 * Where a time lies in the picture, from 0 to 1. Idle stretches are shortened, or a night's wait
 * for an approval would leave no room for the work. `shifts` are in the order of their starts.
 */
export function scaleOf(shifts: Shift[], now: number): (time: number) => number {
  const busy: { start: number; end: number }[] = [];
  for (const { start, end } of shifts) {
    const last = busy.at(-1);
    const until = Math.max(start, end ?? now);
    if (last && start <= last.end) last.end = Math.max(last.end, until);
    else busy.push({ start, end: until });
  }
  const longestIdle = busy.reduce((sum, { start, end }) => sum + end - start, 0) * IDLE_SHARE;
  let width = 0;
  const stretches = busy.map(({ start, end }, index) => {
    const left = width;
    const idle = Math.min(longestIdle, (busy[index + 1]?.start ?? end) - end);
    width += end - start + idle;
    return { start, left, right: width };
  });
  return (time) => {
    const stretch = stretches.findLast(({ start }) => start <= time);
    return stretch && width > 0
      ? Math.min(stretch.right, stretch.left + time - stretch.start) / width
      : 0;
  };
}
