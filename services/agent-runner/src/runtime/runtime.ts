import type { JobHandlers, ServiceContext } from '@bloom/event-log';
import type { WithAdviser } from '../product-owner/advisers.ts';

/**
 * Executes the lifecycle nodes that the capability policy lets leave Bloom. It is given all that
 * it needs and keeps nothing that a run depends on, so another can take over at any job.
 */
export type Runtime = Pick<JobHandlers<'model'>, 'WritePrd' | 'TrackProgress'>;

export interface RuntimeContext extends Pick<ServiceContext, 'env' | 'log'> {
  withAdviser: WithAdviser;
}
