import { z } from 'zod';
import { Aggregate, Time } from '../names.ts';
import { designJobs } from './design.ts';
import { gitJobs } from './git.ts';
import { gitHubJobs } from './github.ts';
import { modelJobs } from './model.ts';
import { workspaceJobs } from './workspace.ts';

/** A queue is a kind of capacity: only `turn` takes agent slots, and only `check` takes verify's. */
export const Queue = z.enum(['model', 'turn', 'check', 'host', 'git', 'surface', 'clock']);
export type Queue = z.infer<typeof Queue>;

export const jobCatalogue = {
  ...modelJobs,
  ...designJobs,
  ...workspaceJobs,
  ...gitJobs,
  ...gitHubJobs,
  /** Does nothing. With `notBefore`, its result is how an aggregate learns that time has passed. */
  Wake: { queue: 'clock', input: z.object({}), result: z.object({}) },
} as const satisfies Record<string, { queue: Queue; input: z.ZodType; result: z.ZodType }>;

type Catalogue = typeof jobCatalogue;
export type JobType = keyof Catalogue;
export const JobType = z.enum(Object.keys(jobCatalogue) as [JobType, ...JobType[]]);
export type JobInput<T extends JobType> = z.infer<Catalogue[T]['input']>;
export type JobResult<T extends JobType> = z.infer<Catalogue[T]['result']>;
export type JobTypeIn<Q extends Queue> = {
  [T in JobType]: Catalogue[T]['queue'] extends Q ? T : never;
}[JobType];

/** What to do, and where if it matters. */
export type JobOrder<T extends JobType = JobType> = {
  [K in T]: { type: K; input: JobInput<K>; host?: string };
}[T];

export const JobMessage = z.object({
  /** Deterministic, so that a job published twice is claimed once. */
  id: z.string().regex(/^[\w-]+$/),
  aggregate: Aggregate,
  type: JobType,
  input: z.unknown(),
  host: z.string().optional(),
  notBefore: Time.optional(),
  /** Set where the environment failed the job before this one: 1 on the first retry, and so on. */
  retry: z.int().optional(),
  /** The event that asked for it. */
  causedBy: z.string(),
});
export type JobMessage = z.infer<typeof JobMessage>;
