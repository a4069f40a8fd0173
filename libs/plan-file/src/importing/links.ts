import { findCycle } from '@bloom/contracts';
import { MAX_DEPENDENCIES, MAX_IMPORT_CYCLES } from '../limits.ts';
import { everyTask, ImportError, isOpen, overLimit, some, type SourceTask } from './source-task.ts';

/** The dependencies that had to be left out, by the id of the task that had them. */
export type LeftOut = Map<string, string[]>;

/** Takes out each dependency that names no task or closes a cycle, and says so. */
export function repairDependencies(tasks: SourceTask[], warnings: string[]): LeftOut {
  const all = everyTask(tasks);
  if (all.reduce((sum, { dependsOn }) => sum + dependsOn.length, 0) > MAX_DEPENDENCIES) {
    throw overLimit(MAX_DEPENDENCIES, 'dependencies');
  }
  const byId = new Map(all.map((task) => [task.id, task]));
  const leftOut: LeftOut = new Map();
  const leaveOut = (task: SourceTask, ids: string[], why: string) => {
    const going = new Set(ids);
    task.dependsOn = task.dependsOn.filter((id) => !going.has(id));
    leftOut.set(task.id, [...(leftOut.get(task.id) ?? []), ...ids]);
    warnings.push(`${task.id} will not wait for ${some(ids)}: ${why}.`);
  };

  for (const task of all) {
    // A parent finishes after its subtasks in any case.
    const below = new Set(everyTask(task.subtasks).map(({ id }) => id));
    task.dependsOn = [...new Set(task.dependsOn)].filter((id) => !below.has(id));
    const unknown = task.dependsOn.filter((id) => !byId.has(id));
    if (unknown.length > 0) leaveOut(task, unknown, 'the file has no such task');
    if (task.dependsOn.includes(task.id)) leaveOut(task, [task.id], 'that is the task itself');
    for (const subtask of everyTask(task.subtasks)) {
      // The subtask waits for all that its parent waits for, which is what such a file means.
      subtask.dependsOn = subtask.dependsOn.filter((id) => id !== task.id);
    }
  }
  for (let cycles = 0, cycle; (cycle = cycleIn(all)); cycles++) {
    const why = `the dependencies form a cycle, ${cycle.ids.slice(0, 20).join(' → ')}`;
    if (cycles === MAX_IMPORT_CYCLES) {
      throw new ImportError(`It is over the limit of ${cycles} cycles. In one, ${why}.`);
    }
    leaveOut(cycle.task, [cycle.awaited], why);
  }
  for (const task of all.filter(isOpen)) {
    const cancelled = task.dependsOn.filter((id) => byId.get(id)?.status === 'cancelled');
    if (cancelled.length === 0) continue;
    warnings.push(
      `${task.id} depends on the cancelled ${some(cancelled)}, and will not start until you take that out of its depends_on.`,
    );
  }
  return leftOut;
}

/**
 * A cycle, with the dependency in it that points furthest down the file. A subtask starts after its
 * parent does and ends before it, so each task is two points in the graph: its start and its end.
 */
function cycleIn(all: SourceTask[]) {
  const [start, end] = [(index: number) => `${index}`, (index: number) => `${index}.5`];
  const places = new Map(all.map(({ id }, index) => [id, index]));
  const placeOf = (id: string) => places.get(id) ?? -1;
  const parents = new Map(all.flatMap(({ subtasks }, index) => subtasks.map((s) => [s, [index]])));
  const points = findCycle(
    all.flatMap((task, index) => [
      {
        id: start(index),
        dependsOn: [
          ...task.dependsOn.map(placeOf).map(end),
          ...(parents.get(task) ?? []).map(start),
        ],
      },
      {
        id: end(index),
        dependsOn: [start(index), ...task.subtasks.map(({ id }) => end(placeOf(id)))],
      },
    ]),
  )?.map(Number);
  if (!points) return undefined;

  const taskAt = (point: number) => all[Math.floor(point)];
  const [link] = points
    .flatMap((from, index) => {
      const to = points[index + 1] ?? 0;
      const [task, awaited] = [taskAt(from), taskAt(to)?.id];
      const isDependency = Number.isInteger(from) && !Number.isInteger(to);
      return task && awaited && isDependency ? { task, awaited, reach: to - from } : [];
    })
    .sort((a, b) => b.reach - a.reach);
  const ids = [...new Set(points.map((point) => taskAt(point)?.id))];
  return link && { ...link, ids: [...ids, ids[0]] };
}
