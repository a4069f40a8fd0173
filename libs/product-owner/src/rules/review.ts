import type { Review, TaskSpec } from '@bloom/contracts';
import type { EditsReviewReply, ReviewReply } from '../replies.ts';

/** A task from a plan file may have none, and a review of nothing would approve anything. */
export function criteriaOf({ acceptanceCriteria }: TaskSpec): string[] {
  if (acceptanceCriteria.length > 0) return acceptanceCriteria;
  return ["The change does what the task's title and instructions ask."];
}

/** `edits` is there only if it was asked for. */
export type Verdicts = ReviewReply & Partial<EditsReviewReply>;

/** `edited`: the tests that the review must account for. */
export const reviewProblems = (reply: Verdicts, criteria: string[], edited: string[] = []) => [
  ...oneForEach('criterion', criteria, reply.criteria),
  ...oneForEach('edited test', edited, reply.edits ?? []),
];

function oneForEach(what: string, asked: string[], verdicts: { number: number }[]): string[] {
  const given = verdicts.map(({ number }) => number).sort((a, b) => a - b);
  if (given.length === asked.length && given.every((n, index) => n === index + 1)) return [];
  const wanted = `Give exactly one verdict for each ${what} from 1 to ${asked.length}`;
  return [`${wanted}; the reply had ${given.join(', ') || 'none'}.`];
}

/** The model is never asked whether it approves: that follows from its verdicts and findings. */
export function reviewOf(reply: Verdicts, criteria: string[], edited: string[] = []): Review {
  const verdicts = criteria.map((criterion, index) => {
    const verdict = reply.criteria.find(({ number }) => number === index + 1);
    return { criterion, met: verdict?.met ?? false, evidence: verdict?.evidence ?? '' };
  });
  const unmet = verdicts
    .filter(({ met }) => !met)
    .map(({ criterion, evidence }) => `Not met: ${criterion} (${evidence})`);
  const edits = edited.map((path, index) => {
    const verdict = reply.edits?.find(({ number }) => number === index + 1);
    return { path, reason: verdict?.reason ?? '', justified: verdict?.justified ?? false };
  });
  const unjustified = edits
    .filter(({ justified }) => !justified)
    .map(({ path, reason }) => `The edit to ${path} is not justified: ${reason}`);
  const findings = [...new Set([...unmet, ...unjustified, ...reply.findings])];
  return {
    approved: findings.length === 0,
    summary: reply.summary,
    criteria: verdicts,
    findings,
    ...(edits.length > 0 && { edits }),
  };
}
