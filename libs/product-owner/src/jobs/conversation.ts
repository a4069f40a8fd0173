import type { JobInput, JobResult } from '@bloom/contracts';
import { type Adviser, consult } from '../consult.ts';
import { fakeAnswer, fakeMilestoneSummary } from '../fake/conversation.ts';
import { fence } from '../fence.ts';
import { ConverseReply, MilestoneReply } from '../replies.ts';

const KEPT_IN_FILES =
  'This project has no PRD that you can revise, so the intent is never `change`. If they want one, tell them to edit tasks.yaml or to run `bloom refine`.';

export function converse(
  input: JobInput<'Converse'>,
  adviser: Adviser,
): Promise<JobResult<'Converse'>> {
  return consult(adviser, {
    job: 'Converse',
    doing: 'answer',
    prompts: ['converse'],
    background: [],
    material: [fence('status', input.status), fence('conversation', input.conversation)],
    request: input.mayChange ? 'Answer the owner.' : `Answer the owner. ${KEPT_IN_FILES}`,
    schema: ConverseReply,
    check: ({ intent }) => (intent === 'change' && !input.mayChange ? [KEPT_IN_FILES] : []),
    scripted: () => fakeAnswer(input),
  });
}

export function reviewMilestone(
  input: JobInput<'ReviewMilestone'>,
  adviser: Adviser,
): Promise<JobResult<'ReviewMilestone'>> {
  return consult(adviser, {
    job: 'ReviewMilestone',
    doing: `sum up the milestone "${input.milestone.title}"`,
    prompts: ['review-milestone'],
    background: [],
    material: [fence('milestone', input.milestone), fence('tasks', input.tasks)],
    request: 'Tell the owner what was built.',
    schema: MilestoneReply,
    scripted: () => ({ summary: fakeMilestoneSummary(input) }),
  });
}
