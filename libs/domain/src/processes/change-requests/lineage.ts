import { BASE_FIX, type Plan, type TaskSpec } from '@bloom/contracts';
import { allTasks, findTask, stands, type Task } from '../../work/tasks/state.ts';
import type { WithProposal } from './state.ts';

export const REMOVAL = 'removal';

/** A planned task with the reworks that followed it. To the Product Owner, they are one task. */
export interface Lineage {
  root: Task;
  /** The one that stands for it now. */
  head: Task;
  /** The last one that is done. */
  merged?: Task;
  /** Some of its work is merged, and has not been reverted. */
  stands: boolean;
}

export function lineages(state: WithProposal): Map<string, Lineage> {
  const found = new Map<string, Lineage>();
  for (const task of allTasks(state)) {
    const { id, follows = id, kind } = task.spec;
    if (task.reverts || task.duty || kind === BASE_FIX) continue;
    const lineage = found.get(follows) ?? { root: task, head: task, stands: false };
    if (task.phase !== 'cancelled') lineage.head = task;
    if (task.phase === 'done') lineage.merged = task;
    if (stands(task)) lineage.stands = true;
    found.set(lineage.root.spec.id, lineage);
  }
  return found;
}

export const isInPlan = ({ head }: Lineage) =>
  head.phase !== 'cancelled' && head.spec.kind !== REMOVAL;

/** The plan as it stands, each task under the id that it was first given. */
export function currentPlan(state: WithProposal): Plan {
  const standing = [...lineages(state).values()].filter(isInPlan);
  const ids = new Set(standing.map(({ root }) => root.spec.id));
  const rootOf = (id: string) => findTask(state, id)?.spec.follows ?? id;
  const tasks = standing.map(({ root: { spec: root }, head: { spec } }): TaskSpec => {
    const { id, title } = root;
    const others = spec.dependsOn.map(rootOf).filter((other) => other !== id && ids.has(other));
    return { ...spec, id, title, follows: undefined, dependsOn: [...new Set(others)] };
  });
  const milestones = state.plan.milestones.map(({ id, title, goal }) => ({ id, title, goal }));
  return { summary: '', milestones, tasks };
}
