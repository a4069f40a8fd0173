import { type BucketName, type EventLog, ttlOf } from '@bloom/event-log';
import { z } from 'zod';
import { Records } from '../records.ts';
import { hashOf, newSecret } from '../secrets.ts';

/** Secrets that are good once, for as long as their bucket keeps them. Each stands for a value. */
export class Tickets<T> {
  readonly lifeMs: number;
  readonly #records: Records<{ value: T; expiresAt: string }>;

  constructor(name: BucketName, value: z.ZodType<T>) {
    this.lifeMs = ttlOf(name);
    this.#records = new Records(name, z.object({ value, expiresAt: z.string() }));
  }

  async issue(log: EventLog, value: T, ticket = newSecret()) {
    const expiresAt = new Date(Date.now() + this.lifeMs).toISOString();
    await this.#records.put(log, hashOf(ticket), { value, expiresAt });
    return { ticket, expiresAt };
  }

  /** Null if it is wrong, used or too old. */
  async redeem(log: EventLog, ticket: string): Promise<T | null> {
    const held = await this.#records.take(log, hashOf(ticket));
    return held && Date.parse(held.expiresAt) > Date.now() ? held.value : null;
  }
}
