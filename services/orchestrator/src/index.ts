import { rules } from '@bloom/domain';
import {
  orchestrate,
  type Running,
  runWorker,
  type ServiceContext,
  together,
} from '@bloom/event-log';

/** Folds, decides and appends; relays; and keeps the clock. It talks to nothing but NATS. */
export async function start({ log, env }: ServiceContext): Promise<Running> {
  const clock = runWorker(log, {
    queue: 'clock',
    service: 'orchestrator',
    concurrency: 50,
    maxAttempts: env.BLOOM_JOB_MAX_ATTEMPTS,
    handlers: { Wake: () => Promise.resolve({}) },
  });
  return together(await Promise.all([orchestrate(log, rules), clock]));
}
