import type { Review, TaskSpec } from '@bloom/contracts';
import type { ReviewReply } from '../replies.ts';

/** A task from a plan file may have none, and a review of nothing would approve anything. */
export function criteriaOf({ acceptanceCriteria }: TaskSpec): string[] {
  if (acceptanceCriteria.length > 0) return acceptanceCriteria;
  return ["The change does what the task's title and instructions ask."];
}

export function reviewProblems(reply: ReviewReply, criteria: string[]): string[] {
  const given = reply.criteria.map(({ number }) => number).sort((a, b) => a - b);
  if (given.length === criteria.length && given.every((n, index) => n === index + 1)) return [];
  const wanted = `Give exactly one verdict for each criterion from 1 to ${criteria.length}`;
  return [`${wanted}; the reply had ${given.join(', ') || 'none'}.`];
}

/** The model is never asked whether it approves: that follows from its verdicts and findings. */
export function reviewOf(reply: ReviewReply, criteria: string[], defects: string[]): Review {
  const verdicts = criteria.map((criterion, index) => {
    const verdict = reply.criteria.find(({ number }) => number === index + 1);
    return { criterion, met: verdict?.met ?? false, evidence: verdict?.evidence ?? '' };
  });
  const unmet = verdicts
    .filter(({ met }) => !met)
    .map(({ criterion, evidence }) => `Not met: ${criterion} (${evidence})`);
  const findings = [...new Set([...unmet, ...reply.findings, ...defects])];
  return { approved: findings.length === 0, summary: reply.summary, criteria: verdicts, findings };
}
