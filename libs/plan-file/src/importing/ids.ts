import { TaskId } from '@bloom/contracts';

/** The nearest id that tasks.yaml allows. */
export function asTaskId(written: string): string {
  const id = written
    .trim()
    .normalize()
    .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-')
    .slice(0, 150);
  return TaskId.safeParse(id).success ? id : `task-${id}`;
}

/** Gives each task an id of its own. Of those that share one, the first keeps it. */
export function makeIdsUnique(tasks: { id: string }[], warnings: string[]): void {
  const taken = new Set(tasks.map(({ id }) => id));
  const copies = new Map<string, number>();
  for (const task of tasks) {
    const { id } = task;
    let copy = (copies.get(id) ?? 0) + 1;
    if (copy > 1) {
      while (taken.has(`${id}-${copy}`)) copy++;
      task.id = `${id}-${copy}`;
      taken.add(task.id);
      warnings.push(`The id ${id} is used more than once, so a later task is now ${task.id}.`);
    }
    copies.set(id, copy);
  }
}
