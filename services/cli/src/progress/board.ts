import {
  type ProjectView,
  shownStatus,
  type TaskStage,
  type TaskStatus,
  type TaskView,
} from '@bloom/contracts';
import { table } from '../terminal/table.ts';
import { counted, dollars, duration, oneLine } from '../terminal/text.ts';
import type { Snapshot } from './snapshot.ts';

const STATUSES: Record<TaskStatus | 'reverted', { mark: string; word: string; rank: number }> = {
  blocked: { mark: '!', word: 'blocked', rank: 0 },
  in_progress: { mark: '●', word: 'in progress', rank: 1 },
  assigned: { mark: '○', word: 'assigned', rank: 2 },
  ready_for_agent: { mark: '○', word: 'ready', rank: 3 },
  todo: { mark: '·', word: 'waiting', rank: 4 },
  done: { mark: '✓', word: 'done', rank: 5 },
  reverted: { mark: '↩', word: 'reverted', rank: 6 },
  cancelled: { mark: '-', word: 'cancelled', rank: 7 },
};

const rankOf = (task: TaskView) => STATUSES[shownStatus(task)].rank;

const STAGES: Record<TaskStage, string> = {
  working: 'working',
  verifying: 'verifying',
  in_review: 'in review',
  awaiting_client: 'awaiting approval',
  merging: 'merging',
};

export function stateOf(task: TaskView): string {
  const { stage, attempts, simulated } = task;
  const word = stage ? STAGES[stage] : STATUSES[shownStatus(task)].word;
  const attempt = stage && attempts > 1 ? `, attempt ${attempts}` : '';
  return `${word}${attempt}${simulated ? ' (simulated)' : ''}`;
}

/** The state and the reason for it, on one line. */
export function sentenceOf(task: TaskView): string {
  const { status, waitingFor } = task;
  if (!waitingFor) return stateOf(task);
  return status === 'todo' ? waitingFor : `${stateOf(task)}. ${waitingFor}`;
}

export function timeOf({ startedAt, completedAt, status }: TaskView, now: number): string {
  if (!startedAt || (!completedAt && status !== 'in_progress')) return '';
  return duration((completedAt ? Date.parse(completedAt) : now) - Date.parse(startedAt));
}

export function spendOf({ spentUsd, budgetUsd, unpricedTokens }: ProjectView): string {
  const unpriced = unpricedTokens > 0 ? ` and ${counted(unpricedTokens, 'unpriced token')}` : '';
  return `${dollars(spentUsd)} of ${dollars(budgetUsd)}${unpriced}`;
}

export function headline({ project, tasks }: Snapshot, elapsedMs: number): string {
  const progress = tasks.length > 0 ? [project.tally] : [];
  const parts = [project.status, ...progress, duration(elapsedMs), spendOf(project)];
  return `${oneLine(project.name)}: ${parts.join(' · ')}`;
}

export const simulationNote = ({ simulated }: ProjectView) =>
  simulated.length > 0 ? `Simulated: ${oneLine(simulated.join('; '))}` : null;

/** The heading that a task stands under: its phase, or its milestone. */
export function groupOf({ spec }: TaskView, { milestones }: ProjectView): string {
  if (spec.phase) return /^\d+$/.test(spec.phase) ? `Phase ${spec.phase}` : spec.phase;
  return milestones.find(({ id }) => id === spec.milestone)?.title ?? '';
}

/** The project in at most `height` lines. Where not all tasks fit, those that are moving stay. */
export function board(snapshot: Snapshot, since: number, now: number, height: number): string[] {
  const { project, tasks } = snapshot;
  const waiting = project.waitingFor && oneLine(project.waitingFor);
  const top = [headline(snapshot, now - since), simulationNote(project), waiting].filter(
    (line): line is string => Boolean(line),
  );

  const byUrgency = tasks.toSorted((a, b) => rankOf(a) - rankOf(b));
  for (let count = Math.min(tasks.length, height); ; count--) {
    const shown = byUrgency.slice(0, count).sort((a, b) => a.order - b.order);
    const more = count < tasks.length ? [`  and ${tasks.length - count} more`] : [];
    const lines = [...top, ...taskLines(shown, project, now), ...more];
    if (lines.length <= height || count === 0) return lines.slice(0, height);
  }
}

function taskLines(tasks: TaskView[], project: ProjectView, now: number): string[] {
  const rows = table(
    tasks.map((task) => [
      `${STATUSES[shownStatus(task)].mark} ${task.id}`,
      stateOf(task),
      timeOf(task, now),
      task.spentUsd > 0 ? dollars(task.spentUsd) : '',
      task.waitingFor ?? task.title,
    ]),
  ).split('\n');

  const groups = new Map<string, string[]>([['', []]]);
  tasks.forEach((task, index) => {
    const heading = oneLine(groupOf(task, project));
    groups.set(heading, [...(groups.get(heading) ?? []), `  ${rows[index]}`]);
  });
  return [...groups].flatMap(([heading, lines]) => (heading ? [heading, ...lines] : lines));
}
