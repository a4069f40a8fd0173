import type { JobInput, Requirement, TaskSpec } from '@bloom/contracts';
import { RevisionReply } from '../replies.ts';
import { differing } from '../revision.ts';
import { unknownIds } from '../rules/ids.ts';
import { excerpt, labelled } from './label.ts';
import { placeholder } from './outline.ts';

type Input = JobInput<'RevisePlan'>;
type Task = RevisionReply['tasks'][number];

const ABOUT_ONE = /\b(drop|remove|change) (R\d+)\b(?: to\b|:)?\s*(.*)/is;

/** Knows "drop R2" and "change R2 to …". Anything else becomes a new requirement, with a task. */
export function fakeRevision(input: Input): RevisionReply {
  const { prd, plan, statuses } = input;
  const { wanted, notes } = readRequests(input);
  const requirements = differing(wanted, prd.requirements);
  const dropped = unknownIds(
    prd.requirements.map(({ id }) => id),
    wanted,
  );
  const orphans = plan.tasks.filter(
    (task) => task.requirements.length > 0 && task.requirements.every((id) => dropped.includes(id)),
  );
  const retired = orphans.map(({ id }) => id).filter((id) => statuses[id] !== 'done');

  const edits = plan.tasks.flatMap((task): Task[] => {
    const reworded = requirements.filter(({ id }) => task.requirements.includes(id));
    const dependsOn = task.dependsOn.filter((id) => !retired.includes(id));
    const freed = statuses[task.id] !== 'done' && dependsOn.length < task.dependsOn.length;
    if (orphans.includes(task) || (reworded.length === 0 && !freed)) return [];
    const served = task.requirements.filter((id) => !dropped.includes(id));
    return [{ ...rewritten(task, reworded), dependsOn, requirements: served }];
  });

  const unserved = requirements.filter(
    ({ id }) => !edits.some((task) => task.requirements.includes(id)),
  );
  const milestone = {
    id: `change-${plan.milestones.length + 1}`,
    title: 'The change',
    goal: 'What the owner asked for is in.',
  };
  const added = unserved.map(({ id, text }): Task => ({
    ...placeholder('Meet', `${id}: ${text}`),
    id: `meet-${id.toLowerCase()}`,
    kind: 'feature',
    dependsOn: [],
    milestone: milestone.id,
    requirements: [id],
  }));
  return {
    requirements: requirements.map(({ id, text }) => ({ id, text, observe: '' })),
    dropped,
    overview: null,
    milestones: added.length > 0 ? [milestone] : [],
    tasks: [...edits, ...added],
    retired,
    summary: labelled(['A stand-in change, made from your words.', ...notes].join(' ')),
  };
}

function readRequests({ request, prd, nextRequirement }: Input) {
  const texts = new Map(prd.requirements.map(({ id, text }) => [id, text]));
  const notes = [];
  let next = nextRequirement;
  for (const said of request) {
    const [, verb = '', named, words = ''] = ABOUT_ONE.exec(said) ?? [];
    const id = named?.toUpperCase();
    if (!id) texts.set(`R${next++}`, `As the owner asked: ${excerpt(said)}`);
    else if (!texts.has(id)) notes.push(`The PRD has no ${id}.`);
    else if (verb.toLowerCase() !== 'change') texts.delete(id);
    else if (excerpt(words)) texts.set(id, excerpt(words));
    else notes.push(`Say "change ${id} to", and then its new words.`);
  }
  return { wanted: [...texts].map(([id, text]) => ({ id, text })), notes };
}

/** A task that is only freed from a dependency keeps its words, if it has any. */
function rewritten(task: TaskSpec, reworded: Requirement[]) {
  const { id, title, paths, instructions, acceptanceCriteria } = task;
  const subject = reworded.map(({ text }) => text).join(' ');
  const keeps = !subject && instructions.trim() && acceptanceCriteria.length > 0;
  const words = keeps
    ? { instructions, acceptanceCriteria }
    : placeholder('Meet', subject || title);
  const kind = RevisionReply.shape.tasks.element.shape.kind.catch('feature').parse(task.kind);
  return { ...words, existing: [], id, title, paths, kind, milestone: null };
}
