import type { Prd, Revision, TaskSpec } from '@bloom/contracts';
import { bullets, code, oneLine, paragraphs, section, some } from '../../kernel/wording.ts';
import { forecast } from '../../records/budget/forecast.ts';
import { costsOfTasks } from '../../work/tasks/costs.ts';
import { renderTask, withCriteria } from '../../records/plan/documents.ts';
import { routeOf } from '../../work/tasks/route.ts';
import { openPullOrDraft, taskOf } from '../../work/tasks/state.ts';
import { changesTasks, type Delta } from './delta.ts';
import { REMOVAL } from './lineage.ts';
import type { WithProposal } from './state.ts';

export function describeRequirements({ plan }: WithProposal, { requirements }: Delta): string[] {
  const was = (id: string) => plan.prd?.requirements.find((each) => each.id === id)?.text ?? '';
  return [
    ...requirements.added.map(({ id, text }) => `**${id}** is new: ${oneLine(text)}`),
    ...requirements.changed.map(
      ({ id, text }) => `**${id}** becomes: ${oneLine(text)} (It was: ${oneLine(was(id))})`,
    ),
    ...requirements.dropped.map(({ id, text }) => `**${id}** is dropped: ${oneLine(text)}`),
  ];
}

/** Approval freezes the whole PRD, so the owner sees every other line of it that changes. */
function describeRest({ plan }: WithProposal, { prd }: Revision): string[] {
  const linesOf = (each: Prd | null) =>
    Object.entries({
      Title: each ? [each.title] : [],
      Summary: each ? [each.summary] : [],
      Goal: each?.goals ?? [],
      'Non-goal': each?.nonGoals ?? [],
      Assumption: each?.assumptions ?? [],
    }).flatMap(([name, texts]) => texts.map((text) => `${name}: ${oneLine(text)}`));
  const [old, next] = [linesOf(plan.prd), linesOf(prd)];
  return [
    ...next.filter((line) => !old.includes(line)).map((line) => `In: ${line}`),
    ...old.filter((line) => !next.includes(line)).map((line) => `Out: ${line}`),
  ];
}

function describeWorkInProgress(state: WithProposal, { closes, restarts }: Delta): string[] {
  return [
    ...closes.map((id) => {
      const task = taskOf(state, id);
      const pull = openPullOrDraft(task);
      if (pull?.author)
        return `**${id}** is stopped. Bloom will tell ${pull.author} why on pull request #${pull.number}, and close it. Their branch stays.`;
      const branch = (task.work ?? task.workspace) && routeOf(state, task)?.branch;
      const closed = pull ? `, and pull request #${pull.number} is closed` : '';
      return `**${id}** is stopped${closed}.${branch ? ` Its work stays on ${code(branch)}.` : ''}`;
    }),
    ...restarts.map((id) => `**${id}** starts again, from the work that it has so far.`),
  ];
}

export function describeDelta(state: WithProposal, revision: Revision, delta: Delta): string {
  const { add, update, retire, followUps } = delta;
  const tasks = (specs: TaskSpec[]) => specs.map(renderTask).join('\n');
  const titleOf = (id: string) => `**${id}** ${oneLine(taskOf(state, id).spec.title)}`;
  const touched = followUps.map(({ id, follows = id, kind, acceptanceCriteria }) => {
    const fate = `**${id}** ${kind === REMOVAL ? 'removes' : 'reworks'} it.`;
    return withCriteria(`${titleOf(follows)}: ${fate}`, acceptanceCriteria);
  });
  const work = add.length + followUps.length;
  return paragraphs(
    '# Proposed change',
    revision.summary.trim(),
    section('## Requirements', bullets(describeRequirements(state, delta))),
    section('## Elsewhere in the PRD', bullets(describeRest(state, revision))),
    section('## Add', tasks(add)),
    section('## Update', tasks(update)),
    section('## Retire', bullets(retire.map(titleOf))),
    section('## Work in progress', bullets(describeWorkInProgress(state, delta))),
    section('## Merged work that it touches', touched.join('\n')),
    work > 0 && section('## If you approve', forecast(state, costsOfTasks(state), work)),
  );
}

/** `state` is as it was before. Its owner has just read the whole proposal, so this is brief. */
export function describeApplied(state: WithProposal, delta: Delta): string {
  const { requirements, add, followUps, update, restarts, retire } = delta;
  const ids = (items: { id: string }[]) => items.map(({ id }) => id);
  const titles = (specs: TaskSpec[]) => specs.map(({ title }) => `“${oneLine(title)}”`);
  const specsOf = (tasks: string[]) => tasks.map((id) => taskOf(state, id).spec);
  const lines = Object.entries({
    'New in the PRD': ids(requirements.added),
    'Reworded in the PRD': ids(requirements.changed),
    'Dropped from the PRD': ids(requirements.dropped),
    'To do': titles([...add, ...followUps]),
    Updated: titles(update.filter(({ id }) => !restarts.includes(id))),
    'Starting again': titles(specsOf(restarts)),
    Retired: titles(specsOf(retire)),
  }).flatMap(([name, items]) => (items.length > 0 ? `${name}: ${some(items, 10)}` : []));
  return paragraphs(
    changesTasks(delta)
      ? 'The plan is changed.'
      : 'The PRD is changed. The tasks stay as they are.',
    bullets(lines),
  );
}
