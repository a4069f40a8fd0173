import { TaskStatus, type TaskView, token } from '@bloom/contracts';
import { z } from 'zod';
import type { FileTask } from '../reading/tasks.ts';

/**
 * What the file said when it was last imported: the third side of the comparison with the log.
 * `notes` has a token for each note that the file has held, so one that a person deleted stays out.
 */
export const Baseline = z.array(
  z.object({ id: z.string(), status: TaskStatus, notes: z.array(z.string()) }),
);
export type Baseline = z.infer<typeof Baseline>;

export type LoggedTask = Pick<TaskView, 'id' | 'spec' | 'status' | 'duty'> & {
  notes: { text: string }[];
};

/** What the log knows of a task and the file does not. */
export interface Progress {
  id: string;
  status?: TaskStatus;
  notes: string[];
}

/** A task becomes ready by itself, so that is no reason to change a file. */
export const isQueued = (status: TaskStatus) => status === 'todo' || status === 'ready_for_agent';
export const isSameStatus = (a: TaskStatus, b: TaskStatus) =>
  a === b || (isQueued(a) && isQueued(b));

export const byId = <T extends { id: string }>(items: readonly T[]) =>
  new Map(items.map((item) => [item.id, item]));

const noteToken = (text: string) => token(text, 12);

export function baselineOf(tasks: FileTask[], earlier: Baseline | null): Baseline {
  const before = byId(earlier ?? []);
  return tasks.map(({ spec: { id }, status, notes }) => ({
    id,
    status,
    notes: [...new Set([...(before.get(id)?.notes ?? []), ...notes.map(noteToken)])],
  }));
}

/** What is to be written back. It needs no reading of the file. */
export function progressSince(baseline: Baseline, log: readonly LoggedTask[]): Progress[] {
  const logged = byId(log);
  return baseline.flatMap((base) => {
    const task = logged.get(base.id);
    if (!task) return [];
    const status = isSameStatus(base.status, task.status) ? undefined : task.status;
    const seen = new Set(base.notes);
    const texts = new Set(task.notes.map(({ text }) => text.trim()));
    const notes = [...texts].filter((text) => text !== '' && !seen.has(noteToken(text)));
    return status || notes.length > 0 ? { id: base.id, status, notes } : [];
  });
}

/** The tasks as they read once `progress` is written. */
export function withProgress(tasks: FileTask[], progress: Progress[]): FileTask[] {
  const changes = byId(progress);
  return tasks.map((task) => {
    const { status = task.status, notes = [] } = changes.get(task.spec.id) ?? {};
    return { ...task, status, notes: [...task.notes, ...notes] };
  });
}
