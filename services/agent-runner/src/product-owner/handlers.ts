import type { ModelChoice } from '@bloom/contracts';
import { getBlob, type JobContext, type JobHandlers, type ServiceContext } from '@bloom/event-log';
import { openModel } from '@bloom/llm';
import {
  type Adviser,
  clarify,
  converse,
  draftFile,
  reviewChange,
  reviewMilestone,
  writePlan,
  writePrd,
} from '@bloom/product-owner';

/** The Product Owner's jobs, each on the model that its project chose. */
export function modelHandlers({ env, log }: ServiceContext): JobHandlers<'model'> {
  async function adviser(choice: ModelChoice, job: JobContext, task?: string): Promise<Adviser> {
    let calls = 0;
    return {
      model: await openModel(choice, env),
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

  return {
    Clarify: handler(clarify),
    WritePrd: handler(writePrd),
    WritePlan: handler(writePlan),
    ReviewMilestone: handler(reviewMilestone),
    Converse: handler(converse),
    DraftFile: handler(draftFile),
    async ReviewChange({ diff: blob, ...input }, job) {
      const diff = blob && { size: blob.size, read: () => getBlob(log, blob).then(String) };
      return reviewChange({ ...input, diff }, await adviser(input.model, job, input.task.id));
    },
  };
}
