import { statSync } from 'node:fs';
import { join } from 'node:path';
import { token, TurnResult } from '@bloom/contracts';
import { z } from 'zod';
import type { Place } from '../places/places.ts';
import { readRecord, writeRecord } from '../places/records.ts';

export const Ending = TurnResult.pick({
  outcome: true,
  summary: true,
  earlierReplies: true,
  permission: true,
});
export type Ending = z.infer<typeof Ending>;

/** True of the workspace, whoever's turn it is. */
const Shared = z.object({
  /** The last commit that was gathered. */
  head: z.string().optional(),
  /** The last gathering left the agent something to resolve. */
  unresolved: z.boolean().optional(),
  /** An agent has been at work since the last gathering. */
  ungathered: z.boolean().optional(),
});

const Memory = Shared.extend({
  /** One agent's session means nothing to another. `usd` is what it has cost so far. */
  session: z.object({ agent: z.string(), id: z.string(), usd: z.number().optional() }).optional(),
  /** The commit message that an agent last gave. A person's workspace serves several tasks. */
  stated: z.object({ task: z.string(), message: z.string() }).optional(),
  /** What the sandbox refused in the last turn, for the agent to be told. */
  closedHosts: z.array(z.string()).optional(),
  /** An agent began, and was not seen to end. */
  underWay: z.boolean().optional(),
  /** How an agent ended, so that a crash while its work is gathered does not pay for it again. */
  ended: z
    .object({
      job: z.string(),
      ending: Ending,
      /** Where the job then failed: a digest of its request, by which its retry is known. */
      failedRequest: z.string().optional(),
    })
    .optional(),
  /** What it replied before it was called back within its turn. */
  replied: z.array(z.string()).optional(),
  /** What the agent had been asked, for as long as its finished work waits for the hooks' verdict. */
  unjudged: z.string().optional(),
  /** A session's latest prompt, which its transcript has. `afterStop`: the one before was stopped. */
  prompt: z.object({ number: z.int(), text: z.string(), afterStop: z.boolean() }).optional(),
  earlier: z.array(z.object({ prompt: z.string(), reply: z.string() })).optional(),
});
type Memory = z.infer<typeof Memory>;

const placeFileOf = (place: Place) => join(place.folder, 'turn.json');

/** When a turn last ended in the place, or 0. Every turn writes its record as it ends. */
export const lastTurnMs = (place: Place) =>
  statSync(placeFileOf(place), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/**
 * What one turn in a place leaves for the next, and for itself after a crash. Each session has a
 * record of its own; the place's record is its task's, and holds what they all share.
 */
export class TurnMemory {
  readonly #placeFile: string;
  readonly #sessionFile: string | undefined;
  #ofPlace: Memory;
  known: Readonly<Memory>;

  constructor(
    private readonly place: Place,
    session?: string,
  ) {
    this.#placeFile = placeFileOf(place);
    this.#sessionFile = session && join(place.folder, `session-${token(session)}.json`);
    this.#ofPlace = readRecord(this.#placeFile, Memory) ?? {};
    this.known = this.#sessionFile
      ? { ...readRecord(this.#sessionFile, Memory), ...Shared.parse(this.#ofPlace) }
      : this.#ofPlace;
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
    this.#ofPlace = { ...this.#ofPlace, ...(this.#sessionFile ? Shared.parse(change) : change) };
    if (!this.place.isHeld()) return;
    writeRecord(this.#placeFile, this.#ofPlace);
    if (this.#sessionFile) writeRecord(this.#sessionFile, this.known);
  }
}
