import { currentOrigin } from '@bloom/telemetry';
import { z } from 'zod';
import type { EventLog } from '../connection.ts';
import { isConflict } from '../persist.ts';

const Probe = z.object({
  job: z.string(),
  /** Its message in JOBS. */
  sequence: z.int(),
  at: z.number(),
  /** Called for again since it was published, so another must follow it. */
  stale: z.boolean(),
});
export type Probe = z.infer<typeof Probe>;

/** One aggregate's clock. Times are in milliseconds. */
export const Entry = z.object({
  /** The position of the state that last started or stopped it. */
  position: z.int().default(0),
  lastCheck: z.number().nullable().default(null),
  /** Null while it is stopped. */
  nextCheck: z.number().nullable().default(null),
  /** The sweep checks it, and that has the times of its last and next check. */
  resting: z.boolean().default(false),
  /** Its probes are called for, without waiting for a tick. */
  wanted: z.boolean().default(false),
  /** The traces that called for them, as `traceparent`s. */
  callers: z.array(z.string()).default([]),
  /** Set while an orchestrator has a round in hand. Once past, that orchestrator has died. */
  busyUntil: z.number().nullable().default(null),
  /** Those that the last round left unfinished, by their place among the aggregate's probes. */
  probes: z.record(z.string(), Probe).default({}),
  /** Where the last `Tick` lies in INBOX. */
  tick: z.int().default(0),
});
export type Entry = z.infer<typeof Entry>;

/** The sweep's entry, in the same bucket. No aggregate has this name. */
export const SWEEP = 'sweep';
export const Sweep = z.object({ last: z.number().default(0), next: z.number().default(0) });
export type Sweep = z.infer<typeof Sweep>;

export const BUCKET = 'clock';
export const MOST_CALLERS = 16;

async function read(log: EventLog, aggregate: string) {
  const stored = await (await log.bucket(BUCKET)).get(aggregate);
  const entry = Entry.parse(stored?.operation === 'PUT' ? stored.json() : {});
  return { entry, revision: stored?.revision ?? 0 };
}

async function readSweep(log: EventLog): Promise<Sweep> {
  const stored = await (await log.bucket(BUCKET)).get(SWEEP);
  return Sweep.parse(stored?.operation === 'PUT' ? stored.json() : {});
}

/** False if someone else has written since `revision`. */
export async function swap(log: EventLog, name: string, entry: Entry | Sweep, revision: number) {
  try {
    const bucket = await log.bucket(BUCKET);
    await bucket.put(name, JSON.stringify(entry), { previousSeq: revision });
    return true;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}

/** `change` may be asked more than once. Null leaves the entry as it is. */
export async function update(
  log: EventLog,
  aggregate: string,
  change: (entry: Entry) => Partial<Entry> | null,
): Promise<void> {
  for (;;) {
    const { entry, revision } = await read(log, aggregate);
    const changed = change(entry);
    if (!changed || (await swap(log, aggregate, { ...entry, ...changed }, revision))) return;
  }
}

/** `firstTick` null stops it. Replicas relay in any order, so the later `position` wins. */
export async function setClock(
  log: EventLog,
  aggregate: string,
  { position, firstTick }: { position: number; firstTick: number | null },
): Promise<void> {
  const sweep = firstTick === null && (await readSweep(log));
  await update(log, aggregate, (entry) => {
    if (entry.position >= position) return null;
    if (!sweep) return { position, nextCheck: entry.nextCheck ?? firstTick };
    return { position, ...checksOf(entry, sweep), nextCheck: null, resting: false };
  });
}

function checksOf({ resting, lastCheck, nextCheck }: Entry, sweep: Sweep) {
  if (!resting) return { lastCheck, nextCheck };
  const last = Math.max(lastCheck ?? 0, sweep.last);
  // The first to rest is checked before any sweep has set the time of the next.
  return { lastCheck: last, nextCheck: sweep.next >= last ? sweep.next : nextCheck };
}

export function callForProbes(log: EventLog, aggregate: string): Promise<void> {
  const { traceparent } = currentOrigin();
  return update(log, aggregate, ({ wanted, callers }) => {
    if (!traceparent || callers.length >= MOST_CALLERS) return wanted ? null : { wanted: true };
    return { wanted: true, callers: [...callers, traceparent] };
  });
}

export interface Checks {
  lastCheck: string | null;
  /** Null where the clock is stopped. In the past while no orchestrator runs. */
  nextCheck: string | null;
}

export async function readChecks(log: EventLog, aggregate: string): Promise<Checks> {
  const [{ entry }, sweep] = await Promise.all([read(log, aggregate), readSweep(log)]);
  const { lastCheck, nextCheck } = checksOf(entry, sweep);
  const iso = (time: number | null) => (time === null ? null : new Date(time).toISOString());
  return { lastCheck: iso(lastCheck), nextCheck: iso(nextCheck) };
}
