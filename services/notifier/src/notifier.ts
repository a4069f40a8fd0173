import {
  type JobContext,
  persist,
  type Running,
  runWorker,
  type ServiceContext,
} from '@bloom/event-log';
import type { Channel, Notice } from './channel.ts';

/** How long a channel's trouble may hold up later notices. After that, late is better than never. */
const PATIENCE_MS = 30_000;

/** Tries again in place, since a notice that goes back to the queue is overtaken. */
async function deliver(channels: readonly Channel[], notice: Notice, job: JobContext) {
  const signal = AbortSignal.any([job.signal, AbortSignal.timeout(PATIENCE_MS)]);
  const results = await Promise.allSettled(
    channels.map((channel) => {
      const trying = { logger: job.logger, signal, doing: `deliver a notice to ${channel.name}` };
      return persist(trying, () => channel.deliver(notice, job));
    }),
  );
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  return {};
}

export function runNotifier(
  { env, log }: ServiceContext,
  channels: readonly Channel[],
): Promise<Running> {
  return runWorker(log, {
    queue: 'notify',
    service: 'notifier',
    // Claims taken side by side can finish in any order, and a project's notices must keep theirs.
    concurrency: 1,
    maxAttempts: env.BLOOM_JOB_MAX_ATTEMPTS,
    handlers: { Notify: (notice, job) => deliver(channels, notice, job) },
  });
}
