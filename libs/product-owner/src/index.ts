export type { Adviser } from './consult.ts';
export { converse, reviewMilestone } from './jobs/conversation.ts';
export { proposeDecision } from './jobs/decision.ts';
export { draftFile } from './jobs/draft.ts';
export { clarify, writePlan, writePrd } from './jobs/planning.ts';
export { reviewChange } from './jobs/review.ts';
export { revisePlan } from './jobs/revision.ts';
export { reviewAsSpecialist } from './jobs/specialist.ts';
