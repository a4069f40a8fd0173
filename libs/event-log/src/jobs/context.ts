import type { Command, JobInput, JobResult, JobType, JobTypeIn, Queue } from '@bloom/contracts';
import type { Logger } from 'pino';
import type { Disk } from './room.ts';

export interface JobContext {
  id: string;
  /** The aggregate that asked, as `project.<id>` or `queue.<id>`. */
  aggregate: string;
  /** The position of the commit that asked for it. Its input may not know of any later one. */
  orderedAt?: number;
  /** 1 at first. Higher when the job is taken up again, after a wait, a crash or a restart. */
  epoch: number;
  /** How many jobs for the same purpose the environment has just failed, in a row. */
  retry: number;
  /**
   * Aborts when the job is cancelled, its lease is lost, its disk fills or the service stops. End
   * what was started, then return or throw; either way nothing is reported.
   */
  signal: AbortSignal;
  logger: Logger;
  /** Sends the aggregate a command while the job runs. The same `name` takes effect once a job. */
  report: (name: string, command: Command) => Promise<void>;
}

/**
 * May run more than once, so it looks before it creates. A `NotYetError` makes the job wait. Any
 * other error is reported at once as a failure, and the rules decide whether to ask for a new job.
 */
export type JobHandler<T extends JobType> = (
  input: JobInput<T>,
  job: JobContext,
) => Promise<JobResult<T>>;

export type JobHandlers<Q extends Queue> = { [T in JobTypeIn<Q>]: JobHandler<T> };

export interface WorkerOptions<Q extends Queue> {
  queue: Q;
  /** The service's name, as the actor of its reports. */
  service: string;
  /** Also takes the jobs that only this host can do. */
  host?: string;
  concurrency: number;
  /** The try at which an unexpected error is kept as a dead letter. It does not limit the tries. */
  deadLetterAt: number;
  /** How long running jobs may go on after `stop`. They are then aborted, and run again later. */
  drainMs?: number;
  /** Of a worker that writes to its host's disk: its jobs wait while that has no room. */
  disk?: Disk;
  handlers: JobHandlers<Q>;
}
