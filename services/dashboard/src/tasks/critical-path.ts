import type { Task } from '../api/resources.ts';
import { isOver } from './standing.ts';

type Step = Pick<Task, 'id' | 'dependsOn' | 'status'>;

/**
 * The longest chain of unfinished tasks, first to last: no number of agents can end the project
 * sooner. Once all is over, it is the longest chain that there was.
 */
export function criticalPath(tasks: readonly Step[]): string[] {
  const open = tasks.filter((task) => !isOver(task));
  const counted = open.length > 0 ? open : tasks.filter(({ status }) => status === 'done');
  const links = new Map(
    counted.map(({ id }) => [id, { id, waits: 0, length: 1, previous: '', next: [] as string[] }]),
  );
  for (const { id, dependsOn } of counted) {
    const link = links.get(id);
    for (const dependency of dependsOn) {
      if (link && links.get(dependency)?.next.push(id)) link.waits++;
    }
  }

  const order = [...links.values()].filter(({ waits }) => waits === 0);
  let last = order[0];
  for (const link of order) {
    if (link.length > (last?.length ?? 0)) last = link;
    for (const next of link.next.flatMap((id) => links.get(id) ?? [])) {
      if (link.length >= next.length) [next.length, next.previous] = [link.length + 1, link.id];
      if (--next.waits === 0) order.push(next);
    }
  }

  const path: string[] = [];
  for (; last; last = links.get(last.previous)) path.push(last.id);
  return path.reverse();
}
