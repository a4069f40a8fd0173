import type { JobInput, JobResult } from '@bloom/contracts';
import { type Adviser, consult } from '../consult.ts';
import { fence } from '../fence.ts';
import { DecisionReply } from '../replies.ts';
import { rationaleProblems } from '../rules/rationale.ts';

export async function proposeDecision(
  input: JobInput<'ProposeDecision'>,
  adviser: Adviser,
): Promise<JobResult<'ProposeDecision'>> {
  const { revise, approved } = input;
  const requirements = input.requirements.map(({ id, text }) =>
    approved.includes(text) ? { id } : { id, text },
  );
  const { rationale } = await consult(adviser, {
    job: 'ProposeDecision',
    doing: 'draft a decision',
    prompts: revise ? ['propose-decision', 'revise-decision'] : ['propose-decision'],
    background: [],
    material: [
      fence('on-record', input.onRecord),
      fence('requirements', requirements),
      fence('conversation', input.conversation),
      fence('approved', approved),
      fence('previous-record', revise?.previous ?? null),
      fence('feedback', revise?.feedback ?? ''),
    ],
    request: revise ? 'Revise the record.' : 'Is there a decision worth keeping?',
    schema: DecisionReply,
    check: (reply) => (reply.rationale ? rationaleProblems(reply.rationale, input) : []),
  });
  return { rationale };
}
