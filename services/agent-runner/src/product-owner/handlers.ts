import type { BlobRef, ModelChoice } from '@bloom/contracts';
import { getBlob, type JobContext, type JobHandlers, type ServiceContext } from '@bloom/event-log';
import { openModel } from '@bloom/llm';
import {
  type Adviser,
  clarify,
  converse,
  draftFile,
  drawStudies,
  proposeDecision,
  reviewAsSpecialist,
  reviewChange,
  reviewMilestone,
  revisePlan,
  writePlan,
} from '@bloom/product-owner';
import { loadSkills } from '@bloom/skills';
import { environmentFor, projectOf } from '../credentials.ts';
import { openRuntime } from '../runtime/open.ts';

/** The Product Owner's jobs, each on the model that its project chose. */
export function modelHandlers({ env, log }: ServiceContext): JobHandlers<'model'> {
  const skills = loadSkills(env);

  async function adviser(choice: ModelChoice, job: JobContext, task?: string): Promise<Adviser> {
    let calls = 0;
    return {
      model: await openModel(choice, await environmentFor({ env, log }, projectOf(job))),
      skills,
      signal: job.signal,
      // A job that runs again pays again, so its reports must not pass for repeats.
      spend: (usage) =>
        job.report(`usage-${job.epoch}-${++calls}`, {
          type: 'ReportUsage',
          data: { job: job.id, task, usage },
        }),
    };
  }

  const handler =
    <Input extends { model: ModelChoice }, Result>(
      work: (input: Input, adviser: Adviser) => Promise<Result>,
    ) =>
    async (input: Input, job: JobContext) =>
      work(input, await adviser(input.model, job));

  const read = (blob: BlobRef) => getBlob(log, blob).then(String);
  const stored = (blob: BlobRef) => ({ size: blob.size, read: () => read(blob) });

  return {
    Clarify: handler(clarify),
    ...openRuntime({ env, log, adviser }),
    WritePlan: handler(writePlan),
    ReviewMilestone: handler(reviewMilestone),
    Converse: handler(converse),
    RevisePlan: handler(revisePlan),
    ProposeDecision: handler(proposeDecision),
    DraftFile: handler(draftFile),
    DrawStudies: async (input, job) =>
      drawStudies(input, await adviser(input.model, job, input.task.id)),
    async ReviewChange({ diff: blob, ...input }, job) {
      const diff = blob && stored(blob);
      return reviewChange({ ...input, diff }, await adviser(input.model, job, input.task.id));
    },
    async ReviewAsSpecialist(input, job) {
      const texts = { diff: stored(input.diff), docs: input.docs && (await read(input.docs)) };
      return reviewAsSpecialist(
        { ...input, ...texts },
        await adviser(input.model, job, input.task.id),
      );
    },
  };
}
