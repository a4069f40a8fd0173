import { z } from 'zod';
import { Failure } from '../failure.ts';
import { JobType } from '../jobs/catalogue.ts';
import { Time } from '../names.ts';
import { event } from './definition.ts';
import { JobPurpose } from './purposes.ts';

export const jobEvents = {
  JobRequested: event('The relay is to publish a job.', {
    job: z.string(),
    type: JobType,
    purpose: JobPurpose,
    /** Whose model it calls, if it spends money. */
    provider: z.string().optional(),
    notBefore: Time.optional(),
  }),
  JobWaiting: event(
    'A job waits, at no cost, for a peer or for room. With no reason, it runs again.',
    {
      job: z.string(),
      reason: z.string().nullable(),
      /** Only a person can end the wait. */
      needsPerson: z.boolean().optional(),
    },
  ),
  JobSucceeded: event('A job gave its result. Later reports from it change nothing.', {
    job: z.string(),
  }),
  JobFailed: event('A job gave no result.', { job: z.string(), failure: Failure }),
  JobCancelled: event('A job is no longer wanted. Its processes are ended.', { job: z.string() }),
  FailuresForgiven: event('A job that kept failing may be tried afresh.', { purpose: JobPurpose }),
};
