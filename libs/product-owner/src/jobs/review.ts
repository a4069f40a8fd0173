import type { JobInput, JobResult, Review, TaskSpec } from '@bloom/contracts';
import { type Adviser, investigate } from '../consult.ts';
import { fence } from '../fence.ts';
import { EditsReviewReply, ReviewReply } from '../replies.ts';
import { describeUnread, type Evidence, openChange, standard } from '../reviewing.ts';
import { criteriaOf, reviewOf, reviewProblems, type Verdicts } from '../rules/review.ts';
import { codeToolsOf } from '../tools/definitions.ts';

const MAX_DELIVERABLE_BYTES = 200_000;
const MOST_UNREAD_KEPT = 200;

type Input = Omit<JobInput<'ReviewChange'>, 'diff' | 'printed'> &
  Evidence & { diff: string | null };

export async function reviewChange(
  input: Input,
  adviser: Adviser,
): Promise<JobResult<'ReviewChange'>> {
  const { task, deliverable, diff } = input;
  if (deliverable !== undefined) return reviewDeliverable(input, deliverable, adviser);
  const opened = await openChange(adviser, diff ?? '', input);
  const criteria = criteriaOf(task);
  const edited = input.editedTests?.files ?? [];
  const numbered = edited.map((path, index) => ({ number: index + 1, path }));

  const reply = await investigate<Verdicts>(adviser, opened.tools, (hasTools) => ({
    role: 'reviewer',
    job: 'ReviewChange',
    doing: `review ${task.id}`,
    prompts: [
      'review',
      ...opened.prompts(hasTools),
      'review-reply',
      ...(edited.length > 0 ? ['review-edited-tests' as const] : []),
    ],
    background: [opened.conventions, ...standard(input)],
    material: [
      fence('earlier-reviews', input.earlier),
      fence('claim', input.claim),
      ...opened.evidence,
      fence('earlier-failure', input.failure ?? ''),
      fence('edited-tests', numbered),
      fence('failure-with-old-tests', input.editedTests?.failure ?? ''),
      ...opened.change.paste(hasTools),
    ],
    request:
      diff === '' ? 'The diff is empty: nothing changed. Review that.' : 'Review the change.',
    schema: edited.length > 0 ? EditsReviewReply : ReviewReply,
    check: (reply, { mayLook }) => [
      ...reviewProblems(reply, criteria, edited),
      ...opened.remindOfUnread(mayLook && reviewOf(reply, criteria, edited).approved),
    ],
  }));

  const review = reviewOf(reply, criteria, edited);
  const { unread } = opened.change;
  // The fake model reads no prompt and calls no tool, so it is given the whole diff.
  if (unread.length === 0 || !adviser.access) return { review };
  const summary = `${review.summary} The reviewer did not read all the changes to ${describeUnread(unread)}.`;
  return { review: { ...review, summary, unread: unread.slice(0, MOST_UNREAD_KEPT) } };
}

async function reviewDeliverable(
  input: Input,
  deliverable: string,
  adviser: Adviser,
): Promise<JobResult<'ReviewChange'>> {
  if (Buffer.byteLength(deliverable) > MAX_DELIVERABLE_BYTES)
    return { review: tooLong(input.task) };
  const criteria = criteriaOf(input.task);
  const reply = await investigate(adviser, codeToolsOf(adviser.access), () => ({
    role: 'reviewer',
    job: 'ReviewChange',
    doing: `review ${input.task.id}`,
    prompts: ['review-deliverable'],
    background: standard(input),
    material: [
      fence('earlier-reviews', input.earlier),
      fence('claim', input.claim),
      fence('deliverable', deliverable),
    ],
    request: deliverable.trim() ? 'Review the deliverable.' : 'Nothing was handed in. Review that.',
    schema: ReviewReply,
    check: (reply) => reviewProblems(reply, criteria),
  }));
  return { review: reviewOf(reply, criteria) };
}

function tooLong(task: TaskSpec): Review {
  const summary = `Not reviewed: the deliverable is over the limit of ${MAX_DELIVERABLE_BYTES / 1000} kB.`;
  return {
    approved: false,
    summary,
    criteria: criteriaOf(task).map((criterion) => ({ criterion, met: false, evidence: summary })),
    findings: [`${summary} Shorten it, or have the task split.`],
  };
}
