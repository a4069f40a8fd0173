import { memo } from 'react';
import { useOpenQuestions } from '../api/reads.ts';
import type { Task } from '../api/resources.ts';
import { LongList } from '../controls/long-list.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Badge } from '../controls/states.tsx';
import { money } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { isHeldUp, isWorking, standingOf } from './standing.ts';
import { TaskLink } from './task-link.tsx';

const COLUMNS = [
  'To do',
  'Waiting',
  'In progress',
  'Needs you',
  'Done',
  'Cancelled',
  'Reverted',
] as const;
/** These take no room while they are empty. */
const SELDOM: string[] = ['Waiting', 'Cancelled', 'Reverted'];

/** `asked` holds the tasks that an open question is about. */
function columnOf(task: Task, asked: Set<string | null>): (typeof COLUMNS)[number] {
  if (task.status === 'cancelled') return 'Cancelled';
  if (task.status === 'done') return task.revertedBy ? 'Reverted' : 'Done';
  if (asked.has(task.id)) return 'Needs you';
  if (isHeldUp(task)) return 'Waiting';
  return isWorking(task) ? 'In progress' : 'To do';
}

const TaskCard = memo(function TaskCard({ task }: { task: Task }) {
  const { label, tone } = standingOf(task);
  const about = [task.agent, task.spentUsd > 0 && money(task.spentUsd)].filter(Boolean);
  return (
    <TaskLink task={task.id} className="task-card">
      <span className="two-lines">{task.title}</span>
      {task.waitingFor && (
        <small className="two-lines">
          <Sentence text={task.waitingFor} />
        </small>
      )}
      <span className="row spread">
        <Badge tone={tone}>{label}</Badge>
        <small className="clip">{about.join(' · ')}</small>
      </span>
    </TaskLink>
  );
});

export function Board({ tasks }: { tasks: Task[] }) {
  const { id } = useCurrentProject();
  const open = useOpenQuestions().data?.filter(({ project }) => project === id);
  const asked = new Set(open?.map(({ task }) => task));
  return (
    <div className="board">
      {COLUMNS.map((name) => {
        const column = tasks.filter((task) => columnOf(task, asked) === name);
        if (column.length === 0 && SELDOM.includes(name)) return null;
        return (
          <div key={name} className="board-column" data-column={name}>
            <h3>
              {name} <span className="muted">{column.length}</span>
            </h3>
            {column.length > 0 && (
              <LongList label={name} items={column} rowHeight={84}>
                {(task) => <TaskCard task={task} />}
              </LongList>
            )}
          </div>
        );
      })}
    </div>
  );
}
