import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { JobOrder } from '@bloom/contracts';
import type { EventLog } from '../connection.ts';
import { cancelJob, hasEnded, PROBE_PREFIX } from '../jobs/claims.ts';
import { storeJob } from '../jobs/publish.ts';
import { backoffMs } from '../persist.ts';
import { removeMessage } from '../trimming.ts';
import type { Entry, Probe } from './entries.ts';

/** A probe this old hangs, or has no worker. It is taken back, so that it blocks no other. */
const LONGEST_PROBE_MS = 10 * 60_000;

type Probes = Entry['probes'];

export interface Call {
  aggregate: string;
  orders: JobOrder[];
  /** Left by the last round. */
  unfinished: Probes;
  /** A tick wants each probe run. `changed`: one that is under way will not do. */
  reason: 'tick' | 'changed' | 'stale';
}

/** Publishes each probe that is due and has no forerunner under way. Gives all that are under way. */
export async function publishProbes(log: EventLog, call: Call): Promise<Probes> {
  const { aggregate, reason } = call;
  const probes: Probes = {};
  for (const [index, order] of call.orders.entries()) {
    const place = `${index} ${order.type}`;
    const last = call.unfinished[place];
    if (last && (await isUnderWay(log, last))) {
      probes[place] = { ...last, stale: last.stale || reason === 'changed' };
    } else if (reason !== 'stale' || last?.stale) {
      const job = PROBE_PREFIX + randomUUID();
      const sequence = await storeJob(log, { id: job, aggregate, causedBy: job, ...order });
      probes[place] = { job, sequence, at: Date.now(), stale: false };
    }
  }
  return probes;
}

async function isUnderWay(log: EventLog, { job, sequence, at }: Probe): Promise<boolean> {
  if (await hasEnded(log, job)) return false;
  if (Date.now() - at < LONGEST_PROBE_MS) return true;
  await cancelJob(log, job);
  await removeMessage(log, 'JOBS', sequence);
  return false;
}

/** Waits a while for them to end. Gives those that the next round must know of. */
export async function awaitProbes(
  log: EventLog,
  probes: Probes,
  { waitMs, signal }: { waitMs: number; signal: AbortSignal },
): Promise<Probes> {
  const until = performance.now() + waitMs;
  const running = new Map(Object.entries(probes));
  for (let looks = 1; running.size > 0 && performance.now() < until && !signal.aborted; looks++) {
    await delay(backoffMs(looks, 25, 500), undefined, { signal }).catch(() => undefined);
    for (const [place, { job }] of running) {
      if (log.connected && (await hasEnded(log, job).catch(() => false))) running.delete(place);
    }
  }
  return Object.fromEntries(
    Object.entries(probes).filter(([place, { stale }]) => stale || running.has(place)),
  );
}
