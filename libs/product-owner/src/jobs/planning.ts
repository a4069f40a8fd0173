import { Fix, type JobInput, type JobResult, Plan } from '@bloom/contracts';
import { type Adviser, type Consultation, investigate } from '../consult.ts';
import { fence } from '../fence.ts';
import {
  ClarifyReply,
  FixReply,
  PlanReply,
  PrdReply,
  RevisedPlanReply,
  SizeUpReply,
} from '../replies.ts';
import { citationCheck, describeRepo } from '../repos.ts';
import { departuresFrom } from '../rules/owners-document.ts';
import { planProblems } from '../rules/plan.ts';
import { prdProblems, requirementOf } from '../rules/prd.ts';
import { codeToolsOf } from '../tools/definitions.ts';

type Commands = Pick<Plan, 'setup' | 'verify'>;

type Brief = Pick<JobInput<'Clarify'>, 'survey' | 'idea' | 'document'>;

/** It opens with the idea, which has a block of its own. */
const conversationIn = ({
  conversation,
  idea,
}: Pick<JobInput<'Clarify'>, 'conversation' | 'idea'>) =>
  fence('conversation', conversation[0]?.text === idea ? conversation.slice(1) : conversation);

/** Puts the repo and the owner's brief before whatever else the job shows. */
const briefed = <Reply>(adviser: Adviser, brief: Brief, ask: Consultation<Reply>) =>
  investigate(adviser, codeToolsOf(adviser.access), async (hasTools) => ({
    ...ask,
    prompts: [
      ...ask.prompts,
      ...(brief.document ? (['owners-document'] as const) : []),
      ...(hasTools ? (['look-first'] as const) : []),
    ],
    background: [
      await describeRepo(adviser, hasTools, brief.survey),
      fence('idea', brief.idea),
      fence('document', brief.document?.text ?? ''),
      ...ask.background,
    ],
  }));

export async function clarify(
  input: JobInput<'Clarify'>,
  adviser: Adviser,
): Promise<JobResult<'Clarify'>> {
  // The PRD lists what was assumed, so there is nothing to pay a model for here.
  if (!input.mayAsk) return { questions: [] };
  const { configured } = input.offer ?? {};
  const problemsOf = fixCheck(adviser, configured ?? {});
  const { questions, fix } = await briefed<{ questions: string[]; fix?: FixReply | null }>(
    adviser,
    input,
    {
      job: 'Clarify',
      doing: 'decide what to ask',
      prompts: configured ? ['clarify', 'offer-fix', 'fix', 'commands'] : ['clarify'],
      background: [fence('configured', configured ?? null)],
      material: [conversationIn(input)],
      request: 'What must you ask, if anything?',
      schema: configured ? SizeUpReply : ClarifyReply,
      check: (reply) => (reply.fix ? problemsOf(reply.fix) : []),
    },
  );
  return { questions, ...(fix && configured && { fix: fixOf(fix, configured) }) };
}

export async function writeFix(
  input: JobInput<'WriteFix'>,
  adviser: Adviser,
): Promise<JobResult<'WriteFix'>> {
  const { configured } = input;
  const reply = await briefed<FixReply>(adviser, input, {
    job: 'WriteFix',
    doing: 'work out the fix',
    prompts: ['write-fix', 'fix', 'commands'],
    background: [fence('configured', configured)],
    material: [conversationIn(input), fence('feedback', input.feedback)],
    request: 'Describe the fix.',
    schema: FixReply,
    check: fixCheck(adviser, configured),
  });
  return { fix: fixOf(reply, configured) };
}

function fixCheck(adviser: Adviser, configured: Commands) {
  const citationProblems = citationCheck(adviser);
  return async (fix: FixReply) => [
    ...((configured.verify ?? fix.verify)
      ? []
      : ['No verify command is configured, so you must propose one.']),
    ...(await citationProblems([{ ...fix, id: 'fix', instructions: fix.notes }])),
  ];
}

const fixOf = ({ setup, verify, ...fix }: FixReply, configured: Commands) =>
  Fix.parse({ ...fix, ...proposed({ setup, verify }, configured) });

/** The owner's commands stand, whatever the model proposes. */
const proposed = (
  { setup, verify }: Pick<PlanReply, 'setup' | 'verify'>,
  configured: Commands,
) => ({
  ...(setup && !configured.setup && { setup }),
  ...(verify && !configured.verify && { verify }),
});

export async function writePrd(
  input: JobInput<'WritePrd'>,
  adviser: Adviser,
): Promise<JobResult<'WritePrd'>> {
  const { previous, feedback, document } = input;
  const prd = await briefed(adviser, input, {
    job: 'WritePrd',
    doing: 'write the PRD',
    prompts: ['write-prd'],
    background: [],
    material: [conversationIn(input), fence('previous-prd', previous), fence('feedback', feedback)],
    request: previous ? 'Revise the PRD.' : 'Write the PRD.',
    schema: PrdReply,
    check: (reply) => [
      ...prdProblems(reply.requirements, previous?.requirements ?? []),
      // After the owner asks for changes, the PRD may differ from their original document.
      ...(document && !previous ? departuresFrom(document.text, reply) : []),
    ],
  });
  return { prd: { ...prd, requirements: prd.requirements.map(requirementOf) } };
}

export async function writePlan(
  input: JobInput<'WritePlan'>,
  adviser: Adviser,
): Promise<JobResult<'WritePlan'>> {
  const { prd, configured, previous } = input;
  const citationProblems = citationCheck(adviser);
  const mayChangePrd = input.mayChangePrd && input.feedback !== '';
  const { changesPrd, setup, verify, ...plan } = await briefed<
    PlanReply & { changesPrd?: boolean }
  >(adviser, input, {
    job: 'WritePlan',
    doing: 'write the plan',
    prompts: [
      'write-plan',
      'commands',
      'tasks',
      ...(mayChangePrd ? (['changes-prd'] as const) : []),
    ],
    background: [fence('prd', prd), fence('configured', configured)],
    material: [
      conversationIn(input),
      fence('previous-plan', previous),
      fence('feedback', input.feedback),
    ],
    request: previous ? 'Revise the plan.' : 'Write the plan.',
    schema: mayChangePrd ? RevisedPlanReply : PlanReply,
    check: async (reply) =>
      reply.changesPrd
        ? []
        : [...planProblems(reply, input), ...(await citationProblems(reply.tasks))],
  });
  if (changesPrd) return { plan: null };
  return { plan: Plan.parse({ ...plan, ...proposed({ setup, verify }, configured) }) };
}
