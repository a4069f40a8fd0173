import type { Model } from '@bloom/llm';
import { numberLines } from '../diff.ts';
import type { InputOf, ModelJob } from '../jobs.ts';
import { progressOf } from '../jobs/progress.ts';
import { listedTasks } from '../listed-tasks.ts';
import { criteriaOf } from '../rules/review.ts';
import { fakeAnswer, fakeMilestoneSummary } from './conversation.ts';
import { fakeDecision } from './decision.ts';
import { fakeDocument, fakeTasks } from './drafts.ts';
import { fakeFindings } from './failures.ts';
import { fakeFix, fakePlan, fakePrd, fakeQuestions } from './planning.ts';
import { fakeDeliverableReview, fakeReview } from './review.ts';
import { fakeRevision } from './revision.ts';
import { fakeOpinion } from './specialist.ts';
import { fakeStudies } from './studies.ts';

const replies: { [Job in ModelJob]: (input: InputOf<Job>) => unknown } = {
  Clarify: (input) => ({
    questions: fakeQuestions(input),
    ...(input.offer && { fix: /\btypo\b/i.test(input.idea) ? fakeFix(input) : null }),
  }),
  WriteFix: fakeFix,
  WritePrd: fakePrd,
  WritePlan: fakePlan,
  ReviewChange({ task, deliverable, diff }) {
    if (deliverable !== undefined) return fakeDeliverableReview(criteriaOf(task), deliverable);
    return fakeReview(criteriaOf(task), diff);
  },
  ReviewAsSpecialist: ({ role, diff }) => fakeOpinion(role, numberLines(diff)),
  TrackProgress: progressOf,
  ReviewMilestone: (input) => ({ summary: fakeMilestoneSummary(input) }),
  JudgeFailures: fakeFindings,
  Converse: fakeAnswer,
  RevisePlan: fakeRevision,
  ProposeDecision: fakeDecision,
  DraftFile: (input) =>
    input.purpose === 'generate'
      ? fakeTasks(input, listedTasks(input.files.tasks))
      : fakeDocument(input),
  DrawStudies: fakeStudies,
};

/**
 * Stands in for a model during one job, at no cost. It answers from the job's input, by simple
 * rules, and the job checks that reply as it would any other.
 */
export function fakeModel<Job extends ModelJob>(job: Job, input: InputOf<Job>): Model {
  return modelThatReplies(() => replies[job](input));
}

export function modelThatReplies(reply: () => unknown): Model {
  return {
    async ask(_, { spend }) {
      const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
      await spend({ provider: 'fake', model: 'fake', tokens, usd: 0 });
      return { outcome: 'answered', json: await reply() };
    },
  };
}
