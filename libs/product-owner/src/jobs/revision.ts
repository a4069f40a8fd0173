import { type JobInput, Revision } from '@bloom/contracts';
import { type Adviser, consult } from '../consult.ts';
import { fence } from '../fence.ts';
import { RevisionReply } from '../replies.ts';
import { asWritten, editsTo, revisionOf } from '../revision.ts';
import { unknownIds } from '../rules/ids.ts';
import { revisionProblems } from '../rules/revision.ts';

export async function revisePlan(
  input: JobInput<'RevisePlan'>,
  adviser: Adviser,
): Promise<Revision> {
  const { plan, statuses, previous } = input;
  const tasks = plan.tasks.map((task) => ({ ...asWritten(task), status: statuses[task.id] }));
  const reply = await consult(adviser, {
    job: 'RevisePlan',
    doing: 'work out the change',
    prompts: ['revise-plan', 'tasks'],
    background: [
      fence('survey', input.survey),
      fence('decisions', input.decisions),
      fence('prd', input.prd),
    ],
    material: [
      fence('next-requirement', `R${input.nextRequirement}`),
      fence('plan', { milestones: plan.milestones, tasks }),
      fence('former-tasks', unknownIds(Object.keys(statuses), plan.tasks)),
      fence('conversation', input.conversation),
      fence('previous-draft', previous && editsTo(previous, input)),
      fence('request', input.request),
    ],
    request: 'Work out the change.',
    schema: RevisionReply,
    check: (reply) => revisionProblems(reply, input),
  });
  return Revision.parse(revisionOf(reply, input));
}
