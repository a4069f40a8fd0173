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

export function standingOf(task: Task): { label: string; tone: Tone } {
  const { status, stage, needsAttention } = task;
  if (task.revertedBy) return { label: 'Reverted', tone: 'quiet' };
  if (needsAttention && status !== 'blocked') return { label: 'Stalled', tone: 'warn' };
  const tone = stage === 'awaiting_client' ? 'warn' : TASK_TONES[status];
  return { label: statusInWords(stage ?? status), tone };
}

export const isOver = ({ status }: Pick<Task, 'status'>) =>
  status === 'done' || status === 'cancelled';
