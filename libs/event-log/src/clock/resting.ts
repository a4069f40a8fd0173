// A round costs several writes. An aggregate that has no probe, and that a tick would leave as it is,
// rests instead: one sweep an interval checks all such aggregates in memory, for one write in all.
import type { Command } from '@bloom/contracts';
import type { EventLog } from '../connection.ts';
import type { Aggregates, Folded } from '../log/aggregates.ts';
import { logEnd } from '../log/commits.ts';
import { update } from './entries.ts';

export const CLOCK_ACTOR = { kind: 'service', id: 'orchestrator' } as const;

/** False too where the rules fail, so that a real round reports it. */
export function mayRest({ decider, state }: Folded, tick: Command): boolean {
  try {
    if (decider.probes?.(state).length) return false;
    const input = { command: tick, actor: CLOCK_ACTOR, now: new Date().toISOString() };
    const events = decider.decide(state, input);
    return Array.isArray(events) && events.length === 0;
  } catch {
    return false;
  }
}

export class Sweeper {
  /** LOG's end when each state was last read forward. While LOG stands still, none need be. */
  readonly #readTo = new WeakMap<Folded, number>();

  constructor(
    private readonly log: EventLog,
    private readonly aggregates: Aggregates,
  ) {}

  /** Gives a round of its own, at once, to each that can no longer rest. */
  async sweep(resting: string[], tick: Command, signal: AbortSignal): Promise<void> {
    const { log } = this;
    const { position: end } = await logEnd(log);
    for (const aggregate of resting) {
      if (signal.aborted) return;
      // One that cannot be read must not keep the others from their check.
      const folded = await this.#current(aggregate, end).catch(() => null);
      if (folded && mayRest(folded, tick)) continue;
      await update(log, aggregate, (entry) =>
        entry.resting ? { resting: false, nextCheck: Date.now() } : null,
      );
    }
  }

  async #current(aggregate: string, end: number): Promise<Folded> {
    const folded = await this.aggregates.get(aggregate);
    if (this.#readTo.get(folded) !== end) await folded.catchUp();
    this.#readTo.set(folded, end);
    return folded;
  }
}
