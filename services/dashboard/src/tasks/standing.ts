import type { Task } from '../api/resources.ts';
import type { Tone } from '../controls/states.tsx';
import { inWords } from '../controls/wording.ts';

export const TASK_TONES: Record<Task['status'], Tone> = {
  todo: 'quiet',
  ready_for_agent: 'quiet',
  assigned: 'busy',
  in_progress: 'busy',
  done: 'good',
  blocked: 'bad',
  cancelled: 'quiet',
};

const LABELS: Record<string, string> = {
  todo: 'To do',
  ready_for_agent: 'Ready',
  awaiting_client: 'Awaiting approval',
};

export const statusInWords = (status: string) => LABELS[status] ?? inWords(status);

const isUnderWay = ({ status }: Task) => status === 'assigned' || status === 'in_progress';

/** It has begun, and now waits for a person, a budget or its turn. */
export const isHeldUp = (task: Task) => isUnderWay(task) && task.waitingFor !== null;

export const isWorking = (task: Task) => isUnderWay(task) && task.waitingFor === null;

/** The tasks that cannot start without this one, at any remove. */
export function dependentsOf(id: string, tasks: Task[]): Task[] {
  const needed = new Set([id]);
  for (const each of needed)
    for (const task of tasks)
      if (!isOver(task) && task.dependsOn.includes(each)) needed.add(task.id);
  return tasks.filter((task) => task.id !== id && needed.has(task.id));
}

export function standingOf(task: Task): { label: string; tone: Tone } {
  const { status, stage, needsAttention } = task;
  if (task.revertedBy) return { label: 'Reverted', tone: 'quiet' };
  if (needsAttention && status !== 'blocked') return { label: 'Stalled', tone: 'warn' };
  if (isHeldUp(task) && stage === 'working') return { label: 'Waiting', tone: 'quiet' };
  const tone = stage === 'awaiting_client' ? 'warn' : TASK_TONES[status];
  return { label: statusInWords(stage ?? status), tone };
}

export const isOver = ({ status }: Pick<Task, 'status'>) =>
  status === 'done' || status === 'cancelled';
