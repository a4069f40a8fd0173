import type { Adviser } from './consult.ts';
import { converse, reviewMilestone } from './jobs/conversation.ts';
import { proposeDecision } from './jobs/decision.ts';
import { draftFile } from './jobs/draft.ts';
import { judgeFailures } from './jobs/failures.ts';
import { clarify, writeFix, writePlan, writePrd } from './jobs/planning.ts';
import { trackProgress } from './jobs/progress.ts';
import { reviewChange } from './jobs/review.ts';
import { revisePlan } from './jobs/revision.ts';
import { reviewAsSpecialist } from './jobs/specialist.ts';
import { drawStudies } from './jobs/studies.ts';

const table = {
  Clarify: clarify,
  WriteFix: writeFix,
  WritePrd: writePrd,
  WritePlan: writePlan,
  ReviewChange: reviewChange,
  ReviewAsSpecialist: reviewAsSpecialist,
  TrackProgress: trackProgress,
  ReviewMilestone: reviewMilestone,
  JudgeFailures: judgeFailures,
  Converse: converse,
  RevisePlan: revisePlan,
  ProposeDecision: proposeDecision,
  DraftFile: draftFile,
  DrawStudies: drawStudies,
};

export type ModelJob = keyof typeof table;
/** The job's input as it was queued, but for stored texts, which the caller has made readable. */
export type InputOf<Job extends ModelJob> = Parameters<(typeof table)[Job]>[0];
export type ResultOf<Job extends ModelJob> = Awaited<ReturnType<(typeof table)[Job]>>;

/** All that a model is asked to do, by the type of the job. */
export const modelJobs: {
  [Job in ModelJob]: (input: InputOf<Job>, adviser: Adviser) => Promise<ResultOf<Job>>;
} = table;
