import type { JobInput } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';

export type Notice = JobInput<'Notify'>;

/** One way of reaching a project's owner. */
export interface Channel {
  name: string;
  /**
   * Resolves once the notice is safely on its way, or the channel has chosen to leave it out. It
   * may be called again for the same notice, with the same `job.id`, by which to drop a repeat.
   */
  deliver(notice: Notice, job: JobContext): Promise<void>;
}
