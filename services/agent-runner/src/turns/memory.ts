import { join } from 'node:path';
import { TurnResult } from '@bloom/contracts';
import { z } from 'zod';
import type { Place } from '../places/places.ts';
import { readRecord, writeRecord } from '../places/records.ts';

export const Ending = TurnResult.pick({ outcome: true, summary: true, permission: true });
export type Ending = z.infer<typeof Ending>;

const Memory = z.object({
  /** One agent's session means nothing to another. `usd` is what it has cost so far. */
  session: z.object({ agent: z.string(), id: z.string(), usd: z.number().optional() }).optional(),
  /** An agent began, and was not seen to end. */
  underWay: z.boolean().optional(),
  /** How an agent ended, so that a crash while its work is gathered does not pay for it again. */
  ended: z.object({ job: z.string(), ending: Ending }).optional(),
  /** The last commit that was gathered. */
  head: z.string().optional(),
  /** The last gathering left the agent something to resolve. */
  unresolved: z.boolean().optional(),
});
type Memory = z.infer<typeof Memory>;

/** What one turn in a place leaves for the next, and for itself after a crash. */
export class TurnMemory {
  readonly #file: string;
  known: Readonly<Memory>;

  constructor(private readonly place: Place) {
    this.#file = join(place.folder, 'turn.json');
    this.known = readRecord(this.#file, Memory) ?? {};
  }

  get isBlank(): boolean {
    return Object.keys(this.known).length === 0;
  }

  sessionOf(agent: string | undefined): Memory['session'] {
    const { session } = this.known;
    return session?.agent === agent ? session : undefined;
  }

  note(change: Memory): void {
    this.known = { ...this.known, ...change };
    if (this.place.isHeld()) writeRecord(this.#file, this.known);
  }
}
