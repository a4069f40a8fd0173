import { findCycle, TaskId, type TaskSpec } from '@bloom/contracts';
import { repeatedIds } from './ids.ts';

type Task = Pick<TaskSpec, 'id' | 'dependsOn' | 'paths'>;

export const leavesRepo = (path: string) => path.startsWith('/') || path.split('/').includes('..');

/** What must hold of any list of tasks that a model writes. */
export function taskProblems(tasks: Task[]): string[] {
  const ids = new Set(tasks.map(({ id }) => id));
  const cycle = findCycle(tasks);
  return [
    ...repeatedIds('task', tasks),
    ...tasks.flatMap(({ id, dependsOn, paths }) => [
      ...(TaskId.safeParse(id).error?.issues ?? []).map(
        ({ message }) => `"${id}" cannot be a task's id. ${message}.`,
      ),
      ...dependsOn
        .filter((other) => !ids.has(other))
        .map((other) => `Task "${id}" depends on "${other}", which is not a task.`),
      ...paths
        .filter(leavesRepo)
        .map((path) => `Task "${id}" has the path "${path}". Give it from the repo's top.`),
    ]),
    ...(cycle ? [`The dependencies form a cycle: ${cycle.join(' -> ')}.`] : []),
  ];
}
