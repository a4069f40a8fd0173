import { type BucketName, type EventLog, isConflict, keysOf } from '@bloom/event-log';
import type { z } from 'zod';

/** A KV bucket of JSON values of one shape. */
export class Records<T> {
  constructor(
    private readonly name: BucketName,
    private readonly schema: z.ZodType<T>,
  ) {}

  async get(log: EventLog, key: string): Promise<T | null> {
    return (await this.#read(log, key)).value;
  }

  async put(log: EventLog, key: string, value: T): Promise<void> {
    await (await this.#bucket(log)).put(key, JSON.stringify(value));
  }

  /** Compare-and-set: `change` runs again if another writer comes first. Null deletes. */
  async update<Next extends T | null>(
    log: EventLog,
    key: string,
    change: (value: T | null) => Next,
  ): Promise<Next> {
    const bucket = await this.#bucket(log);
    for (;;) {
      const { value, revision: previousSeq } = await this.#read(log, key);
      const next = change(value);
      if (next === value) return next;
      try {
        if (next === null) await bucket.delete(key, { previousSeq });
        else await bucket.put(key, JSON.stringify(next), { previousSeq });
        return next;
      } catch (error) {
        if (!isConflict(error)) throw error;
      }
    }
  }

  /** Deletes a value and gives it. Of several who ask at once, one gets it. */
  async take(log: EventLog, key: string): Promise<T | null> {
    let taken: T | null = null;
    await this.update(log, key, (value) => {
      taken = value;
      return null;
    });
    return taken;
  }

  /** Goes through every key, so it is for what people ask now and then. */
  async startingWith(log: EventLog, prefix: string): Promise<Map<string, T>> {
    const keys = await keysOf(log, this.name);
    const found = new Map<string, T>();
    for (const key of keys.filter((each) => each.startsWith(prefix))) {
      const value = await this.get(log, key);
      if (value !== null) found.set(key, value);
    }
    return found;
  }

  #bucket(log: EventLog) {
    return log.bucket(this.name);
  }

  async #read(log: EventLog, key: string) {
    const entry = await (await this.#bucket(log)).get(key);
    const value = entry?.operation === 'PUT' ? this.schema.parse(entry.json()) : null;
    return { value, revision: entry?.revision ?? 0 };
  }
}
