import {
  putBlob,
  type Running,
  runWorker,
  serveHost,
  type ServiceContext,
  together,
} from '@bloom/event-log';
import { gitHandlers, hostHandlers } from './handlers.ts';
import type { Host } from './host.ts';

/** Generous, because a job that waits for a person's checkout keeps its slot. */
const JOBS_AT_ONCE = 64;

export async function start({ env, log, logger }: ServiceContext): Promise<Running> {
  const host: Host = {
    id: env.BLOOM_HOST_ID,
    home: env.BLOOM_HOME,
    logger,
    store: (aggregate, content) => putBlob(log, aggregate, content),
  };
  return together([
    await serveHost(log, host.id, hostHandlers(host)),
    await runWorker(log, {
      queue: 'git',
      service: 'git-worker',
      host: host.id,
      concurrency: JOBS_AT_ONCE,
      maxAttempts: env.BLOOM_JOB_MAX_ATTEMPTS,
      handlers: gitHandlers(host),
    }),
  ]);
}
