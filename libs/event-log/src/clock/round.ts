import type { Command } from '@bloom/contracts';
import { traced } from '@bloom/telemetry';
import type { EventLog } from '../connection.ts';
import { lastSequence } from '../follow.ts';
import { partitionName } from '../inbox/partitions.ts';
import { send } from '../inbox/send.ts';
import type { Aggregates, Folded } from '../log/aggregates.ts';
import { originFor } from '../observing/headers.ts';
import { partitionOf, subjects } from '../topology.ts';
import { type Entry, MOST_CALLERS, swap, update } from './entries.ts';
import { awaitProbes, publishProbes } from './probes.ts';
import { CLOCK_ACTOR, mayRest } from './resting.ts';

export interface ClockOptions {
  intervalMs: number;
  /** What each tick sends its aggregate. */
  tick(): Command;
}

const LONGEST_WAIT_MS = 10_000;
/** How much longer than its wait a round may take before another orchestrator takes over. */
const GRACE_MS = 5000;

export interface Round extends ClockOptions {
  aggregate: string;
  entry: Entry;
  revision: number;
  now: number;
  signal: AbortSignal;
}

/** One that is far off was set under a longer interval, or before the machine's clock went back. */
export const isDue = (nextCheck: number, now: number, intervalMs: number) =>
  nextCheck <= now || nextCheck > now + intervalMs + GRACE_MS;

/** When the entry's next round is due, if ever. */
export function dueAt(entry: Entry, now: number, intervalMs: number): number | null {
  const { busyUntil, wanted, probes, nextCheck, resting } = entry;
  // No wait is longer than it was meant to be, though the machine's clock was put back.
  if (busyUntil !== null) return Math.min(busyUntil, now + LONGEST_WAIT_MS + GRACE_MS);
  if (wanted || Object.values(probes).some(({ stale }) => stale)) return now;
  if (nextCheck === null || resting) return null;
  return isDue(nextCheck, now, intervalMs) ? now : nextCheck;
}

/** Probes, waits and, if a tick is due, sends it. Of the replicas that try, one takes the round. */
export async function runRound(log: EventLog, aggregates: Aggregates, round: Round): Promise<void> {
  const { aggregate, entry, intervalMs, signal, now } = round;
  const waitMs = Math.min(Math.ceil(intervalMs / 2), LONGEST_WAIT_MS);
  const ticks =
    !entry.resting && entry.nextCheck !== null && isDue(entry.nextCheck, now, intervalMs);
  // Counted from now, so ticks that were missed are not made up.
  const nextCheck = ticks ? now + intervalMs : entry.nextCheck;
  const taken = {
    ...entry,
    nextCheck,
    wanted: false,
    callers: [],
    busyUntil: now + waitMs + GRACE_MS,
  };
  if (!(await swap(log, aggregate, taken, round.revision))) return;

  const done: Partial<Entry> = { busyUntil: null };
  const changed = entry.wanted || entry.busyUntil !== null;
  const reason = changed ? 'changed' : ticks ? 'tick' : 'stale';
  const folded = await aggregates.get(aggregate);
  await folded.catchUp();
  const orders = probesOf(log, folded);
  // One look serves all who called for it. It goes on in the first one's trace, and links to the rest.
  const [first = {}, ...links] = entry.callers.map((traceparent) => ({ traceparent }));
  const probes = await traced(
    'probe',
    { from: originFor(aggregate, first), links, onlyAsChild: orders.length === 0 },
    () => publishProbes(log, { aggregate, orders, unfinished: entry.probes, reason }),
  );
  const unserved = Object.values(probes).some(({ stale }) => stale) ? entry.callers : [];
  done.probes = await awaitProbes(log, probes, { waitMs, signal });

  const rests = ticks && mayRest(folded, round.tick());
  if (rests) done.lastCheck = Date.now();
  else if (ticks && !(await isUndecided(log, aggregate, entry.tick))) {
    await traced('tick', { from: originFor(aggregate, {}) }, () =>
      send(log, { key: `tick:${now}`, aggregate, actor: CLOCK_ACTOR, command: round.tick() }),
    );
    done.tick = await lastSequence(log, 'INBOX', subjects.inbox(aggregate));
    done.lastCheck = Date.now();
  }
  await update(log, aggregate, (latest) => {
    if (latest.busyUntil !== taken.busyUntil) return null;
    const callers = [...unserved, ...latest.callers].slice(0, MOST_CALLERS);
    // Its clock may have been stopped meanwhile.
    return { ...done, callers, ...(rests && latest.nextCheck !== null && { resting: true }) };
  });
}

function probesOf(log: EventLog, folded: Folded) {
  try {
    return folded.decider.probes?.(folded.state) ?? [];
  } catch (err) {
    log.logger.error({ err, aggregate: folded.aggregate }, 'Could not prepare the probes');
    return [];
  }
}

async function isUndecided(log: EventLog, aggregate: string, sequence: number): Promise<boolean> {
  const reader = await log.manager.consumers.info('INBOX', partitionName(partitionOf(aggregate)));
  return reader.num_pending + reader.num_ack_pending > 0 && reader.ack_floor.stream_seq < sequence;
}
