import { splitAggregate } from '@bloom/contracts';
import { isAtWork, type ProjectState, rules } from '@bloom/domain';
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
import { KeepAwake } from './keep-awake.ts';

/** Folds, decides and appends; relays; keeps the clock; and keeps its machine awake for work. */
export async function start({ log, env, logger }: ServiceContext): Promise<Running> {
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
  const tick = () => ({ type: 'Tick', data: { ...data, lostHosts: hosts?.lost() } }) as const;
  const awake = new KeepAwake(logger);
  const deciding = orchestrate(log, rules, { intervalMs, tick }, (aggregate, state) => {
    if (splitAggregate(aggregate).kind === 'project')
      awake.note(aggregate, isAtWork(state as ProjectState));
  });
  const parts = await Promise.all([deciding, waking, serveDeadLetters(log, intervalMs)]);
  const running = together([...parts, ...(hosts ? [hosts] : []), runUpkeep(log, env)]);
  return { stop: () => running.stop().finally(() => awake.release()) };
}
