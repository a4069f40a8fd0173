import type { JobInput, Opinion } from '@bloom/contracts';
import { type Adviser, investigate } from '../consult.ts';
import { fence } from '../fence.ts';
import { OpinionReply } from '../replies.ts';
import { describeUnread, type Evidence, openChange, standard } from '../reviewing.ts';
import { opinionOf, opinionProblems } from '../rules/opinion.ts';

type Input = Omit<JobInput<'ReviewAsSpecialist'>, 'diff' | 'docs' | 'printed'> &
  Evidence & { diff: string; docs: string | null };

export async function reviewAsSpecialist(input: Input, adviser: Adviser): Promise<Opinion> {
  const { role, task, prd } = input;
  const opened = await openChange(adviser, input.diff, input);
  // The PRD has the words of its requirements and non-goals, so they are not given twice.
  const served = input.requirements.map(({ id }) => id);
  const heldTo = prd
    ? [fence('serves', served), ...standard({ ...input, requirements: [], nonGoals: [] })]
    : standard(input);

  const reply = await investigate<OpinionReply>(adviser, opened.tools, (hasTools) => ({
    role: 'reviewer',
    job: 'ReviewAsSpecialist',
    doing: `review ${task.id} for ${role}`,
    prompts: ['specialist', ...opened.prompts(hasTools), `specialist-${role}`],
    background: [
      hasTools ? opened.conventions : fence('docs', input.docs),
      fence('prd', prd),
      ...heldTo,
    ],
    material: [...opened.evidence, ...opened.change.paste(hasTools)],
    request: `Give your ${role} review.`,
    schema: OpinionReply,
    check: (reply, { mayLook }) => [...opinionProblems(reply), ...opened.remindOfUnread(mayLook)],
  }));

  const opinion = opinionOf(reply);
  const { unread } = opened.change;
  if (unread.length === 0 || !adviser.access) return opinion;
  return { ...opinion, summary: `${opinion.summary} Not read in full: ${describeUnread(unread)}.` };
}
