import type { TaskStatus } from '@bloom/contracts';
import type { ProjectChoice } from '../client/index.ts';
import { print } from '../terminal/index.ts';
import { taskTable } from './describe.ts';
import { openProject } from './open-project.ts';
import { readStatus } from './status-word.ts';

export const list = (status: string | undefined, choice: ProjectChoice) =>
  printTasks(
    status === undefined ? undefined : readStatus(status, ' To name a project, use --project.'),
    choice,
  );

export const next = (choice: ProjectChoice) => printTasks('ready_for_agent', choice);

async function printTasks(status: TaskStatus | undefined, choice: ProjectChoice): Promise<void> {
  const { client, project, tasks: read } = await openProject(choice);
  const tasks =
    read?.filter((task) => task.status === (status ?? task.status)) ??
    (await client.all('listTasks', { id: project.id, query: { status } }));
  print(tasks, () => {
    if (tasks.length > 0) return taskTable(tasks);
    const none = status
      ? `No task of ${project.name} is ${status}.`
      : `${project.name} has no tasks.`;
    return [none, project.waitingFor].filter(Boolean).join(' ');
  });
}
