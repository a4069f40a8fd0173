import type { ListedTask } from '../listed-tasks.ts';
import type { TasksReply } from '../replies.ts';
import { taskProblems } from './tasks.ts';

const NOT_BEGUN = /^(todo|ready.for.agent|cancelled)$/i;

export function generatedProblems(
  { tasks }: TasksReply,
  listed: ListedTask[],
  repos: string[],
): string[] {
  const before = new Map(listed.map((task) => [task.id, task]));
  const now = new Set(tasks.map(({ id }) => id));
  const choices = [...repos.map((name) => `"${name}"`), 'null'].join(', ');
  // A person may have named a task's repo by its path.
  const misplaced = tasks.filter(
    ({ id, repo }) => repo !== null && !repos.includes(repo) && repo !== before.get(id)?.repo,
  );

  const lost = listed
    .filter(({ id }) => !now.has(id))
    .flatMap((old) => {
      const twin = tasks.find(({ id, title }) => title === old.title && !before.has(id));
      if (twin) return [`Task "${twin.id}" is "${old.id}" in tasks.yaml. Keep that id.`];
      return NOT_BEGUN.test(old.status) ? [] : [`Task "${old.id}" is ${old.status}. Keep it.`];
    });

  return [
    ...taskProblems(tasks),
    ...misplaced.map(
      ({ id, repo }) => `Task "${id}" is in "${repo}". Its repo is one of ${choices}.`,
    ),
    ...lost,
  ];
}
