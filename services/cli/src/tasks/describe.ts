import { shownStatus, type TaskView } from '@bloom/contracts';
import { counted, table } from '../terminal/index.ts';

/** For a row that is headed "Waiting for" already. */
export const awaited = (waitingFor: string | null) => waitingFor?.replace(/^Waiting for /, '');

export function stateOf(task: TaskView): string {
  const { stage, simulated, needsAttention } = task;
  const status = shownStatus(task);
  const details = [
    stage,
    needsAttention && status !== 'blocked' && 'stalled',
    simulated && 'simulated',
  ].filter(Boolean);
  return details.length > 0 ? `${status} (${details.join(', ')})` : status;
}

/** Where a task stands, in a sentence or two. */
export function standing(task: TaskView): string {
  return [`${task.id} is ${stateOf(task)}.`, task.waitingFor].filter(Boolean).join(' ');
}

const pullOf = ({ pullRequest: pull }: TaskView) =>
  pull && `#${pull.number}${pull.state === 'open' ? '' : ` ${pull.state}`}`;

const panelOf = ({ specialists }: TaskView) =>
  specialists
    .map(({ role, status, findings }) => {
      if (status !== 'reviewed') return `${role} ${status}`;
      return `${role} ${findings.length > 0 ? counted(findings.length, 'finding') : 'clear'}`;
    })
    .join(', ');

/** An `optional` column is left out where no task has anything in it. */
const COLUMNS: { title: string; of: (task: TaskView) => string | null; optional?: true }[] = [
  { title: 'TASK', of: ({ id }) => id },
  { title: 'STATUS', of: stateOf },
  { title: 'AGENT', of: ({ agent }) => agent ?? '-' },
  { title: 'ISSUE', of: ({ issue }) => issue && `#${issue.number}`, optional: true },
  { title: 'PULL', of: pullOf, optional: true },
  { title: 'TITLE', of: ({ title }) => title },
  { title: 'SPECIALISTS', of: panelOf, optional: true },
  { title: 'WAITING FOR', of: ({ waitingFor }) => waitingFor, optional: true },
];

export function taskTable(tasks: TaskView[]): string {
  const columns = COLUMNS.filter(({ of, optional }) => !optional || tasks.some(of));
  return table([
    columns.map(({ title }) => title),
    ...tasks.map((task) => columns.map(({ of }) => of(task))),
  ]);
}
