import type { JobInput, Requirement, Revision } from '@bloom/contracts';
import type { RevisionReply } from '../replies.ts';
import { revisionOf } from '../revision.ts';
import { repeatedIds, unknownIds } from './ids.ts';
import { servesUnknown } from './plan.ts';
import { prdProblems } from './prd.ts';
import { taskProblems } from './tasks.ts';

type Input = JobInput<'RevisePlan'>;

/** Only what the reply does is held against it: a gap that the owner left in the plan may stay. */
export function revisionProblems(reply: RevisionReply, input: Input): string[] {
  const revision = revisionOf(reply, input);
  const { requirements } = revision.prd;
  const required = requirements.map(({ id }) => id);
  return [
    ...editProblems('requirement', reply.requirements, reply.dropped, input.prd.requirements),
    ...editProblems('task', reply.tasks, reply.retired, input.plan.tasks),
    ...prdProblems(requirements, input.prd.requirements, input.nextRequirement - 1),
    ...taskProblems(revision.plan.tasks),
    ...twins(reply, input),
    ...milestoneProblems(reply, revision, input),
    ...servesUnknown(reply.tasks, required),
    ...unserved(reply, revision, input),
    ...leftovers(reply, input),
  ];
}

function editProblems(
  what: string,
  edits: { id: string }[],
  gone: string[],
  known: { id: string }[],
) {
  return [
    ...repeatedIds(what, edits),
    ...unknownIds(gone, known).map((id) => `There is no ${what} "${id}" to take out.`),
    ...edits
      .filter(({ id }) => gone.includes(id))
      .map(({ id }) => `The ${what} "${id}" is both written and taken out. Choose one.`),
  ];
}

function twins({ tasks }: RevisionReply, { plan }: Input): string[] {
  const known = new Set(plan.tasks.map(({ id }) => id));
  return tasks.flatMap(({ id, title }) => {
    const twin = !known.has(id) && plan.tasks.find((old) => old.title === title);
    return twin
      ? `Task "${id}" has the title of "${twin.id}". Edit that task under its own id.`
      : [];
  });
}

function milestoneProblems(reply: RevisionReply, { plan }: Revision, input: Input): string[] {
  const named = reply.tasks.flatMap(({ milestone }) => milestone ?? []);
  const added = unknownIds(
    reply.milestones.map(({ id }) => id),
    input.plan.milestones,
  );
  return [
    ...repeatedIds('milestone', reply.milestones),
    ...unknownIds(named, plan.milestones).map((id) => `"${id}" is not a milestone's id.`),
    ...added.filter((id) => !named.includes(id)).map((id) => `Milestone "${id}" has no tasks.`),
  ];
}

function unserved(reply: RevisionReply, { prd, plan }: Revision, input: Input): string[] {
  const servedBy = (tasks: { requirements: string[] }[]) =>
    new Set(tasks.flatMap((task) => task.requirements));
  const [before, after, written] = [
    servedBy(input.plan.tasks),
    servedBy(plan.tasks),
    servedBy(reply.tasks),
  ];
  // Another way to observe a requirement asks for no other work.
  const isFresh = ({ id, text }: Requirement) =>
    !input.prd.requirements.some((old) => old.id === id && old.text === text);
  return prd.requirements.flatMap((requirement) => {
    const { id } = requirement;
    if (isFresh(requirement))
      return written.has(id)
        ? []
        : `${id} is new or reworded, so add or edit a task that serves it.`;
    return before.has(id) && !after.has(id)
      ? `No task serves ${id} any more. Drop it, or keep a task for it.`
      : [];
  });
}

/** Bloom would pass over these without a word: it neither retires merged work nor guesses at the rest. */
function leftovers(
  { tasks, dropped, retired }: RevisionReply,
  { plan, statuses }: Input,
): string[] {
  return plan.tasks.flatMap(({ id, requirements }) => {
    const orphaned = requirements.length > 0 && requirements.every((one) => dropped.includes(one));
    if (statuses[id] === 'done') {
      return retired.includes(id) && !orphaned
        ? `Task "${id}" is merged, and cannot be retired. Drop its requirements, or edit it to say what must go.`
        : [];
    }
    const settled = retired.includes(id) || tasks.some((task) => task.id === id);
    return orphaned && !settled
      ? `Task "${id}" serves only dropped requirements. Retire it or edit it.`
      : [];
  });
}
