import type { BlobRef, ModelChoice } from '@bloom/contracts';
import { getBlob, type JobContext, type JobHandlers, type ServiceContext } from '@bloom/event-log';
import { openModel } from '@bloom/llm';
import {
  type Adviser,
  clarify,
  converse,
  draftFile,
  proposeDecision,
  reviewAsSpecialist,
  reviewChange,
  reviewMilestone,
  revisePlan,
  writePlan,
  writePrd,
} from '@bloom/product-owner';
import { environmentFor, projectOf } from '../credentials.ts';

/** The Product Owner's jobs, each on the model that its project chose. */
export function modelHandlers({ env, log }: ServiceContext): JobHandlers<'model'> {
  async function adviser(choice: ModelChoice, job: JobContext, task?: string): Promise<Adviser> {
    let calls = 0;
    return {
      model: await openModel(choice, await environmentFor({ env, log }, projectOf(job))),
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
    WritePrd: handler(writePrd),
    WritePlan: handler(writePlan),
    ReviewMilestone: handler(reviewMilestone),
    Converse: handler(converse),
    RevisePlan: handler(revisePlan),
    ProposeDecision: handler(proposeDecision),
    DraftFile: handler(draftFile),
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
