import { isDeepStrictEqual } from 'node:util';
import { type JobInput, type Plan, type Prd, type Revision, TaskSpec } from '@bloom/contracts';
import type { RevisionReply } from './replies.ts';
import { unknownIds } from './rules/ids.ts';
import { requirementOf } from './rules/prd.ts';

export type Standing = Pick<JobInput<'RevisePlan'>, 'prd' | 'plan' | 'statuses'>;

const idsOf = (items: readonly { id: string }[]) => items.map(({ id }) => id);

/** Edited items keep their places, and new ones go last. */
function edited<Item extends { id: string }>(items: Item[], edits: Item[], gone: string[]): Item[] {
  const byId = new Map([...items, ...edits].map((item) => [item.id, item]));
  for (const id of gone) byId.delete(id);
  return [...byId.values()];
}

/** The whole PRD and plan, with a reply's edits made. What it does not name is left as it is. */
export function revisionOf(reply: RevisionReply, { prd, plan, statuses }: Standing): Revision {
  const { summary, dropped, retired } = reply;
  const before = new Map(plan.tasks.map((task) => [task.id, task]));
  const edits = reply.tasks.map(({ id, milestone, existing, ...task }): TaskSpec => {
    // The id is checked with the rest, so that a bad one goes back to the model.
    const old = before.get(id) ?? TaskSpec.parse({ id: 'new', title: task.title });
    return { ...old, ...task, id, milestone: milestone ?? old.milestone };
  });
  const carried = plan.tasks.map((task) => ({
    ...task,
    requirements: task.requirements.filter((id) => !dropped.includes(id)),
    // Merged work waits for nothing, so it need not be edited to let go of a retired task.
    dependsOn: task.dependsOn.filter((id) => statuses[task.id] !== 'done' || !retired.includes(id)),
  }));
  const requirements = edited(prd.requirements, reply.requirements.map(requirementOf), dropped);
  const milestones = edited(plan.milestones, reply.milestones, []);
  return {
    summary,
    prd: { ...prd, ...reply.overview, requirements },
    plan: { summary, milestones, tasks: edited(carried, edits, retired) },
  };
}

/** A task as the model reads and writes it. */
export function asWritten(task: TaskSpec) {
  const { id, title, kind, instructions, acceptanceCriteria, dependsOn, paths, requirements } =
    task;
  const milestone = task.milestone ?? null;
  return {
    id,
    title,
    kind,
    instructions,
    acceptanceCriteria,
    dependsOn,
    paths,
    milestone,
    requirements,
  };
}

const overviewOf = ({ title, summary, goals, nonGoals, assumptions }: Prd) => ({
  title,
  summary,
  goals,
  nonGoals,
  assumptions,
});

/** An earlier draft in the form of a reply: as the edits that lead to it. */
export function editsTo(draft: Revision, { prd, plan }: Standing) {
  const tasksOf = ({ tasks }: Plan) => tasks.map(asWritten);
  const overview = overviewOf(draft.prd);
  return {
    requirements: differing(draft.prd.requirements, prd.requirements),
    dropped: unknownIds(idsOf(prd.requirements), draft.prd.requirements),
    overview: isDeepStrictEqual(overview, overviewOf(prd)) ? null : overview,
    milestones: differing(draft.plan.milestones, plan.milestones),
    tasks: differing(tasksOf(draft.plan), tasksOf(plan)),
    retired: unknownIds(idsOf(plan.tasks), draft.plan.tasks),
    summary: draft.summary,
  };
}

export function differing<Item extends { id: string }>(items: Item[], from: Item[]): Item[] {
  const before = new Map(from.map((item) => [item.id, item]));
  return items.filter((item) => !isDeepStrictEqual(item, before.get(item.id)));
}
