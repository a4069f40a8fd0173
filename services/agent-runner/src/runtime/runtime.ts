import type { ModelChoice } from '@bloom/contracts';
import type { JobContext, JobHandlers, ServiceContext } from '@bloom/event-log';
import type { Adviser, InputOf, ModelJob } from '@bloom/product-owner';

/**
 * Executes the lifecycle nodes that the capability policy lets leave Bloom. It is given all that
 * it needs and keeps nothing that a run depends on, so another can take over at any job.
 */
export type Runtime = Pick<JobHandlers<'model'>, 'WritePrd' | 'TrackProgress'>;

export interface RuntimeContext extends Pick<ServiceContext, 'env' | 'log'> {
  /** Opens a model for one job. Its use is charged to the job's project. */
  adviser: <Job extends ModelJob>(
    choice: ModelChoice,
    type: Job,
    input: InputOf<Job>,
    job: JobContext,
  ) => Promise<Adviser>;
}
