import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';

export const taskAddress = (project: string, task: string) =>
  `/p/${project}/details?${new URLSearchParams({ task })}`;

/** Opens a task over whichever tab is showing. */
export function TaskLink(props: { task: string; className?: string; children?: ReactNode }) {
  const [parameters] = useSearchParams();
  const search = new URLSearchParams(parameters);
  search.set('task', props.task);
  return (
    <Link to={`?${search}`} className={props.className}>
      {props.children ?? props.task}
    </Link>
  );
}

export const TaskLinks = ({ tasks }: { tasks: readonly string[] }) => (
  <span className="row wrap">
    {tasks.map((task) => (
      <TaskLink key={task} task={task} />
    ))}
  </span>
);
