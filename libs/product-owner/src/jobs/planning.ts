import { type JobInput, type JobResult, Plan } from '@bloom/contracts';
import { type Adviser, consult } from '../consult.ts';
import { fence } from '../fence.ts';
import type { PromptName } from '../prompts.ts';
import { ClarifyReply, PlanReply, PrdReply, RevisedPlanReply } from '../replies.ts';
import { departuresFrom } from '../rules/owners-document.ts';
import { planProblems } from '../rules/plan.ts';
import { prdProblems } from '../rules/prd.ts';

type Brief = Pick<JobInput<'Clarify'>, 'survey' | 'idea' | 'document'>;

const brief = ({ survey, idea, document }: Brief) => [
  fence('survey', survey),
  fence('idea', idea),
  fence('document', document?.text ?? ''),
];

const promptsFor = ({ document }: Brief, ...names: PromptName[]): PromptName[] =>
  document ? [...names, 'owners-document'] : names;

export async function clarify(
  input: JobInput<'Clarify'>,
  adviser: Adviser,
): Promise<JobResult<'Clarify'>> {
  // The PRD lists what was assumed, so there is nothing to pay a model for here.
  if (!input.mayAsk) return { questions: [] };
  return consult(adviser, {
    job: 'Clarify',
    doing: 'decide what to ask',
    prompts: promptsFor(input, 'clarify'),
    background: brief(input),
    material: [fence('conversation', input.conversation)],
    request: 'What must you ask, if anything?',
    schema: ClarifyReply,
  });
}

export async function writePrd(
  input: JobInput<'WritePrd'>,
  adviser: Adviser,
): Promise<JobResult<'WritePrd'>> {
  const { conversation, previous, feedback, document } = input;
  const prd = await consult(adviser, {
    job: 'WritePrd',
    doing: 'write the PRD',
    prompts: promptsFor(input, 'write-prd'),
    background: brief(input),
    material: [
      fence('conversation', conversation),
      fence('previous-prd', previous),
      fence('feedback', feedback),
    ],
    request: previous ? 'Revise the PRD.' : 'Write the PRD.',
    schema: PrdReply,
    check: (reply) => [
      ...prdProblems(reply.requirements, previous?.requirements ?? []),
      // Once the owner has asked for changes, their document is no longer the last word.
      ...(document && !previous ? departuresFrom(document.text, reply) : []),
    ],
  });
  return { prd };
}

export async function writePlan(
  input: JobInput<'WritePlan'>,
  adviser: Adviser,
): Promise<JobResult<'WritePlan'>> {
  const { prd, configured, previous } = input;
  const mayChangePrd = input.mayChangePrd && input.feedback !== '';
  const { changesPrd, setup, verify, ...plan } = await consult<
    PlanReply & { changesPrd?: boolean }
  >(adviser, {
    job: 'WritePlan',
    doing: 'write the plan',
    prompts: promptsFor(input, 'write-plan', 'tasks').concat(mayChangePrd ? ['changes-prd'] : []),
    background: [...brief(input), fence('prd', prd), fence('configured', configured)],
    material: [
      fence('conversation', input.conversation),
      fence('previous-plan', previous),
      fence('feedback', input.feedback),
    ],
    request: previous ? 'Revise the plan.' : 'Write the plan.',
    schema: mayChangePrd ? RevisedPlanReply : PlanReply,
    check: (reply) => (reply.changesPrd ? [] : planProblems(reply, input)),
  });
  if (changesPrd) return { plan: null };
  // The owner's commands stand, whatever the model proposes.
  const proposed = {
    ...(setup && !configured.setup && { setup }),
    ...(verify && !configured.verify && { verify }),
  };
  return { plan: Plan.parse({ ...plan, ...proposed }) };
}
