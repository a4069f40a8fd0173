import { type JobInput, Revision } from '@bloom/contracts';
import { type Adviser, investigate } from '../consult.ts';
import { fence } from '../fence.ts';
import { RevisionReply } from '../replies.ts';
import { citationCheck, describeRepo } from '../repos.ts';
import { asWritten, editsTo, revisionOf } from '../revision.ts';
import { unknownIds } from '../rules/ids.ts';
import { revisionProblems } from '../rules/revision.ts';
import { codeToolsOf } from '../tools/definitions.ts';

export async function revisePlan(
  input: JobInput<'RevisePlan'>,
  adviser: Adviser,
): Promise<Revision> {
  const { plan, statuses, previous } = input;
  const citationProblems = citationCheck(adviser);
  const tasks = plan.tasks.map((task) => ({ ...asWritten(task), status: statuses[task.id] }));
  const reply = await investigate<RevisionReply>(
    adviser,
    codeToolsOf(adviser.access),
    async (hasTools) => ({
      job: 'RevisePlan',
      doing: 'work out the change',
      prompts: ['revise-plan', 'tasks', ...(hasTools ? (['look-first'] as const) : [])],
      background: [
        await describeRepo(adviser, hasTools, input.survey),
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
      check: async (reply) => [
        ...revisionProblems(reply, input),
        ...(await citationProblems(reply.tasks)),
      ],
    }),
  );
  return Revision.parse(revisionOf(reply, input));
}
