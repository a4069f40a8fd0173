import { rules } from '@bloom/domain';
import {
  orchestrate,
  type Running,
  runUpkeep,
  runWorker,
  type ServiceContext,
  together,
  watchPresence,
} from '@bloom/event-log';
import { serveDeadLetters } from './dead-letters.ts';

/** Folds, decides and appends; relays; and keeps the clock. It talks to nothing but NATS. */
export async function start({ log, env }: ServiceContext): Promise<Running> {
  const waking = runWorker(log, {
    queue: 'clock',
    service: 'orchestrator',
    concurrency: 50,
    deadLetterAt: env.BLOOM_JOB_MAX_ATTEMPTS,
    handlers: { Wake: () => Promise.resolve({}) },
  });
  const data = { proactive: env.BLOOM_PROACTIVE, quietHours: env.BLOOM_QUIET_HOURS };
  const hosts = env.BLOOM_SEVERAL_HOSTS
    ? await watchPresence(log, env.BLOOM_HOST_LOST_MINUTES * 60_000)
    : undefined;
  const intervalMs = env.BLOOM_SCHEDULER_INTERVAL_SECONDS * 1000;
  const deciding = orchestrate(log, rules, {
    intervalMs,
    tick: () => ({ type: 'Tick', data: { ...data, lostHosts: hosts?.lost() } }),
  });
  const parts = await Promise.all([deciding, waking, serveDeadLetters(log, intervalMs)]);
  return together([...parts, ...(hosts ? [hosts] : []), runUpkeep(log, env)]);
}
