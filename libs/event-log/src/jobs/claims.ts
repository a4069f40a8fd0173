import { randomUUID } from 'node:crypto';
import { commandCatalogue, type JobMessage } from '@bloom/contracts';
import { z } from 'zod';
import { pack, unpack } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { isConflict, permanently } from '../persist.ts';
import { subjects } from '../topology.ts';
import { keyedLock } from '../locks.ts';

/** Four missed heartbeats. */
const LEASE_MS = 6000;

const Report = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ReportResult'), data: commandCatalogue.ReportResult }),
  z.object({ type: z.literal('ReportFailure'), data: commandCatalogue.ReportFailure }),
]);
export type Report = z.infer<typeof Report>;

const Tally = z.object({
  /** Rises each time that the job is taken up. */
  epoch: z.int(),
  /** Runs whose process died, or that got no answer from a peer or from NATS. */
  crashes: z.int(),
  /** Runs that could not go on yet. */
  waits: z.int().default(0),
  /** What its aggregate has been told that it waits for. */
  waitsFor: z.string().nullable().default(null),
});
export type Tally = z.infer<typeof Tally>;

const Claim = z.discriminatedUnion('state', [
  Tally.extend({ state: z.literal('running'), holder: z.string(), until: z.number() }),
  Tally.extend({ state: z.literal('released'), until: z.number() }),
  z.object({ state: z.literal('finished'), report: Report }),
  z.object({ state: z.literal('cancelled') }),
]);
type Claim = z.infer<typeof Claim>;

export const PROBE_PREFIX = 'probe-';

/** A probe only reads, and nobody waits for it: its end is not reported, nor its failure retried. */
export const isProbe = (job: string) => job.startsWith(PROBE_PREFIX);

/** Probes come every minute, so their claims are not kept for long. */
const claimsOf = (log: EventLog, job: string) =>
  isProbe(job) ? log.bucket('probes') : log.bucket('claims');

async function read(log: EventLog, job: string) {
  const entry = await (await claimsOf(log, job)).get(job);
  if (entry?.operation !== 'PUT') return { revision: entry?.revision ?? 0, claim: undefined };
  const value = await unpack(log, entry.value);
  return { revision: entry.revision, claim: permanently(() => Claim.parse(value)) };
}

export const claimOf = async (log: EventLog, job: string) => (await read(log, job)).claim;

export async function hasEnded(log: EventLog, job: string): Promise<boolean> {
  const state = (await claimOf(log, job))?.state;
  return state === 'finished' || state === 'cancelled';
}

/** Stops a job whether it is running or has yet to arrive. */
export async function cancelJob(log: EventLog, job: string): Promise<void> {
  await (await claimsOf(log, job)).put(job, JSON.stringify({ state: 'cancelled' } satisfies Claim));
  // Only for speed: the holder's next heartbeat would find out too.
  log.nats.publish(subjects.cancel(job));
}

/** The right to run a job. Each method gives false if that right has been lost. */
export class Lease {
  readonly #holder = randomUUID();
  readonly #withLock = keyedLock();

  constructor(
    private readonly log: EventLog,
    private readonly job: JobMessage,
    readonly tally: Tally,
    private revision: number,
  ) {}

  renew(): Promise<boolean> {
    const until = Date.now() + LEASE_MS;
    return this.#write({ state: 'running', holder: this.#holder, until, ...this.tally });
  }

  /** Lets any worker take the job up again, after `delayMs`. */
  release(delayMs: number): Promise<boolean> {
    return this.#write({ state: 'released', until: Date.now() + delayMs, ...this.tally });
  }

  finish(report: Report): Promise<boolean> {
    return this.#write({ state: 'finished', report });
  }

  #write(claim: Claim): Promise<boolean> {
    const { log, job } = this;
    return this.#withLock(job.id, async () => {
      const payload = await pack(log, job.aggregate, claim);
      for (;;) {
        try {
          const options = { previousSeq: this.revision };
          this.revision = await (await claimsOf(log, job.id)).put(job.id, payload, options);
          return true;
        } catch (error) {
          if (!isConflict(error)) throw error;
        }
        // A write of our own may have been stored although its answer was lost.
        const now = await read(log, job.id);
        if (now.claim?.state !== 'running' || now.claim.holder !== this.#holder) return false;
        this.revision = now.revision;
      }
    });
  }
}

export type Claimed =
  | { outcome: 'taken'; lease: Lease }
  | { outcome: 'later'; inMs: number }
  | { outcome: 'finished'; report: Report }
  | { outcome: 'cancelled' };

export async function claim(log: EventLog, job: JobMessage): Promise<Claimed> {
  let lease = new Lease(log, job, { epoch: 1, crashes: 0, waits: 0, waitsFor: null }, 0);
  while (!(await lease.renew())) {
    const { claim: found, revision } = await read(log, job.id);
    if (found?.state === 'cancelled') return { outcome: 'cancelled' };
    if (found?.state === 'finished') return { outcome: 'finished', report: found.report };
    const inMs = (found?.until ?? 0) - Date.now();
    if (inMs > 0) return { outcome: 'later', inMs };
    const tally = {
      epoch: (found?.epoch ?? 0) + 1,
      crashes: (found?.crashes ?? 0) + (found?.state === 'running' ? 1 : 0),
      waits: found?.waits ?? 0,
      waitsFor: found?.waitsFor ?? null,
    };
    lease = new Lease(log, job, tally, revision);
  }
  return { outcome: 'taken', lease };
}
