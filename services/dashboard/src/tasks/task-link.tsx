import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import { useTasks } from '../api/reads.ts';
import { useCurrentProject } from '../project/current.ts';

export const taskAddress = (project: string, task: string) =>
  `/p/${project}/details?${new URLSearchParams({ task })}`;

/** A task as people know it. */
export const TaskTitle = ({ project, task }: { project: string; task: string }) =>
  useTasks(project).data?.find(({ id }) => id === task)?.title ?? task;

/** Opens a task over whichever tab is showing. */
export function TaskLink(props: { task: string; className?: string; children?: ReactNode }) {
  const [parameters] = useSearchParams();
  const search = new URLSearchParams(parameters);
  search.set('task', props.task);
  search.delete('part');
  const project = useCurrentProject().id;
  return (
    <Link to={`?${search}`} className={props.className}>
      {props.children ?? <TaskTitle project={project} task={props.task} />}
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
