import { persist, type Running, runWorker, type ServiceContext } from '@bloom/event-log';

/**
 * An older Bloom posted each notice to its conversation by a job. This finishes those that an
 * upgrade, a restored backup or a dead letter still holds.
 */
export function postOlderNotices({ env, log }: ServiceContext): Promise<Running> {
  return runWorker(log, {
    queue: 'notify',
    service: 'notifier',
    // Claims taken side by side can finish in any order, and a project's notices must keep theirs.
    concurrency: 1,
    inOrder: true,
    maxAttempts: env.BLOOM_JOB_MAX_ATTEMPTS,
    handlers: {
      async Notify({ text }, job) {
        // In place, since a notice that goes back to the queue is overtaken.
        await persist({ logger: job.logger, signal: job.signal, doing: 'post a notice' }, () =>
          job.report('conversation', { type: 'PostNotice', data: { text } }),
        );
        return {};
      },
    },
  });
}
