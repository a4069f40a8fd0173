import type { BlobRef, ModelChoice } from '@bloom/contracts';
import { getBlob, type JobContext, type JobHandlers } from '@bloom/event-log';
import { type InputOf, type ModelJob, modelJobs, type ResultOf } from '@bloom/product-owner';
import { screenshotsOf } from '../acceptance/evidence.ts';
import { reportEarlierCosts } from '../earlier-projects.ts';
import type { Runner } from '../runner.ts';
import { openRuntime } from '../runtime/open.ts';
import { advisersOf } from './advisers.ts';

/** The Product Owner's jobs, each on the model that its project chose. */
export function modelHandlers(runner: Runner): JobHandlers<'model'> {
  const { env, log } = runner;
  const withAdviser = advisersOf(runner);

  const handler =
    <Job extends ModelJob>(type: Job) =>
    (input: InputOf<Job> & { model: ModelChoice }, job: JobContext): Promise<ResultOf<Job>> =>
      withAdviser({ choice: input.model, type, input, job }, (adviser) =>
        modelJobs[type](input, adviser),
      );

  const read = (blob: BlobRef) => getBlob(log, blob).then(String);

  return {
    Clarify: handler('Clarify'),
    WriteFix: handler('WriteFix'),
    ...openRuntime({ env, log, withAdviser }),
    async WritePlan(input, job) {
      await reportEarlierCosts(log, job);
      return handler('WritePlan')(input, job);
    },
    ReviewMilestone: handler('ReviewMilestone'),
    Converse: handler('Converse'),
    async RevisePlan(input, job) {
      await reportEarlierCosts(log, job);
      return handler('RevisePlan')(input, job);
    },
    ProposeDecision: handler('ProposeDecision'),
    DrawStudies: handler('DrawStudies'),
    async DraftFile(input, job) {
      const reading = (input.files.images ?? []).map(async ({ content, ...image }) => ({
        ...image,
        base64: (await getBlob(log, content)).toString('base64'),
      }));
      return handler('DraftFile')({ ...input, images: await Promise.all(reading) }, job);
    },
    async JudgeFailures(input, job) {
      const checks = input.failures.flatMap((failure) => failure.checks);
      const texts = await Promise.all(
        checks.map(async ({ id, content }) => [id, await read(content)] as const),
      );
      const images = await screenshotsOf(log, checks);
      return handler('JudgeFailures')({ ...input, texts: Object.fromEntries(texts), images }, job);
    },
    async ReviewChange(input, job) {
      const diff = input.diff && (await read(input.diff));
      const printed = input.printed && (await read(input.printed));
      return handler('ReviewChange')({ ...input, diff, printed }, job);
    },
    async ReviewAsSpecialist(input, job) {
      const diff = await read(input.diff);
      const docs = input.docs && (await read(input.docs));
      const printed = input.printed && (await read(input.printed));
      return handler('ReviewAsSpecialist')({ ...input, diff, docs, printed }, job);
    },
  };
}
