import type { BlobRef, ModelChoice } from '@bloom/contracts';
import { getBlob, type JobContext, type JobHandlers, type ServiceContext } from '@bloom/event-log';
import { openModel, tracedModel } from '@bloom/llm';
import {
  fakeModel,
  type InputOf,
  type ModelJob,
  modelJobs,
  type ResultOf,
} from '@bloom/product-owner';
import { loadSkills } from '@bloom/skills';
import { environmentFor, projectOf } from '../credentials.ts';
import { openRuntime } from '../runtime/open.ts';
import type { RuntimeContext } from '../runtime/runtime.ts';

/** The Product Owner's jobs, each on the model that its project chose. */
export function modelHandlers({ env, log }: ServiceContext): JobHandlers<'model'> {
  const skills = loadSkills(env);

  const adviser: RuntimeContext['adviser'] = async (choice, type, input, job) => {
    const { provider } = choice;
    const task = 'task' in input ? input.task.id : undefined;
    let calls = 0;
    return {
      model:
        provider === 'fake'
          ? tracedModel(choice, fakeModel(type, input))
          : await openModel(
              { ...choice, provider },
              await environmentFor({ env, log }, projectOf(job)),
            ),
      skills,
      signal: job.signal,
      // A job that runs again pays again, so its reports must not pass for repeats.
      spend: (usage) =>
        job.report(`usage-${job.epoch}-${++calls}`, {
          type: 'ReportUsage',
          data: { job: job.id, task, usage },
        }),
    };
  };

  const handler =
    <Job extends ModelJob>(type: Job) =>
    async (input: InputOf<Job> & { model: ModelChoice }, job: JobContext): Promise<ResultOf<Job>> =>
      modelJobs[type](input, await adviser(input.model, type, input, job));

  const read = (blob: BlobRef) => getBlob(log, blob).then(String);
  const stored = (blob: BlobRef) => ({ size: blob.size, read: () => read(blob) });

  return {
    Clarify: handler('Clarify'),
    ...openRuntime({ env, log, adviser }),
    WritePlan: handler('WritePlan'),
    ReviewMilestone: handler('ReviewMilestone'),
    Converse: handler('Converse'),
    RevisePlan: handler('RevisePlan'),
    ProposeDecision: handler('ProposeDecision'),
    DraftFile: handler('DraftFile'),
    DrawStudies: handler('DrawStudies'),
    ReviewChange: (input, job) =>
      handler('ReviewChange')({ ...input, diff: input.diff && stored(input.diff) }, job),
    async ReviewAsSpecialist(input, job) {
      const texts = { diff: stored(input.diff), docs: input.docs && (await read(input.docs)) };
      return handler('ReviewAsSpecialist')({ ...input, ...texts }, job);
    },
  };
}
