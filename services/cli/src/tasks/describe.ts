import type { TaskView } from '@bloom/contracts';
import { table } from '../terminal/index.ts';

export function stateOf({ status, stage, simulated }: TaskView): string {
  const details = [stage, simulated && 'simulated'].filter(Boolean);
  return details.length > 0 ? `${status} (${details.join(', ')})` : status;
}

/** Where a task stands, in a sentence or two. */
export function standing(task: TaskView): string {
  return [`${task.id} is ${stateOf(task)}.`, task.waitingFor].filter(Boolean).join(' ');
}

export function taskTable(tasks: TaskView[]): string {
  const waits = tasks.some((task) => task.waitingFor);
  return table([
    ['TASK', 'STATUS', 'AGENT', 'TITLE', waits ? 'WAITING FOR' : ''],
    ...tasks.map((task) => [
      task.id,
      stateOf(task),
      task.agent ?? '-',
      task.title,
      task.waitingFor,
    ]),
  ]);
}
