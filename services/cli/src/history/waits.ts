import type { TaskView } from '@bloom/contracts';
import { stateOf } from '../progress/board.ts';
import { paragraph } from './layout.ts';

/** Past this, a chain goes on at the same depth, so that a long one still fits the page. */
const DEEPEST = 10;

/** A task that another waits for. `depth` is 1 for a direct dependency. */
export interface Wait {
  task: TaskView;
  neededBy: string;
  depth: number;
  /** It came up earlier, with whatever it waits for. */
  again: boolean;
}

const isUnderWay = ({ status }: TaskView) => status !== 'todo';

/** The unfinished dependencies of `top`, depth first. Each is followed once. */
export function waitsOf(top: TaskView, tasks: readonly TaskView[]): Wait[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const below = (above: TaskView, depth: number) =>
    (isUnderWay(above) ? [] : above.dependsOn)
      .flatMap((id) => byId.get(id) ?? [])
      .filter(({ status }) => status !== 'done')
      .map((task) => ({ task, neededBy: above.id, depth }))
      .reverse();
  const waits: Wait[] = [];
  const seen = new Set<string>();
  const left = below(top, 1);
  for (let next = left.pop(); next; next = left.pop()) {
    const again = seen.has(next.task.id);
    waits.push({ ...next, again });
    seen.add(next.task.id);
    if (!again) left.push(...below(next.task, next.depth + 1));
  }
  return waits;
}

export function describeWaits(waits: readonly Wait[]): string {
  const waiting = new Set(waits.map(({ neededBy }) => neededBy));
  const lastChild = new Map(waits.map((wait) => [wait.neededBy, wait]));
  const trunks: string[] = [];
  const lines = waits.flatMap((wait) => {
    const { task, depth, again, neededBy } = wait;
    const isLast = lastChild.get(neededBy) === wait;
    trunks.length = Math.min(depth, DEEPEST) - 1;
    const trunk = trunks.join('');
    trunks.push(isLast ? '   ' : '│  ');
    // Its own branches say what it waits for.
    const why = again || waiting.has(task.id) ? '' : (task.waitingFor ?? '');
    const text = again
      ? `${task.id} (above)`
      : `${task.id}: ${task.title} (${stateOf(task)}). ${why}`;
    const [first, ...rest] = paragraph([' '.repeat(trunk.length + 2), text]);
    const lead = (line = '', mark: string) => trunk + mark + line.trimStart();
    return [
      lead(first, isLast ? '└─ ' : '├─ '),
      ...rest.map((line) => lead(line, trunks.at(-1) ?? '')),
    ];
  });
  return lines.join('\n');
}

/** The tasks at the far ends, which have to move first. */
export function firstToMove(waits: readonly Wait[]): TaskView[] {
  const waiting = new Set(waits.map(({ neededBy }) => neededBy));
  return waits.filter(({ task, again }) => !again && !waiting.has(task.id)).map(({ task }) => task);
}
