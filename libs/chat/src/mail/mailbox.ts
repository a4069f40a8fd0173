import { token } from '@bloom/contracts';
import {
  type BucketName,
  type EventLog,
  follow,
  isConflict,
  messageOf,
  persist,
} from '@bloom/event-log';
import { currentOrigin, Origin, traced } from '@bloom/telemetry';
import { z } from 'zod';

export interface Item<T> {
  key: string;
  value: T;
  origin?: Origin;
}

/** KV has no headers, so an item's origin lies among its fields. */
const Carried = z.object({ origin: Origin.catch({}) });

/** Deals with the first of a lane's items, or the first few, and says how many. `waiting` grows meanwhile. */
export type Take<T> = (first: Item<T>, waiting: readonly Item<T>[]) => Promise<number>;

/**
 * A durable queue for each chat. Jobs would not do: a job that must wait is overtaken, or holds up
 * every other chat. An item that is done leaves only its id, so no text outlives its delivery.
 */
export class Mailbox<T extends object> {
  constructor(
    private readonly log: EventLog,
    private readonly name: BucketName,
    private readonly schema: z.ZodType<T>,
  ) {}

  /** Resolves once the item is stored. An id that the lane has seen is dropped. */
  async put(lane: string, id: string, value: T): Promise<void> {
    const bucket = await this.log.bucket(this.name);
    await bucket
      .create(`${token(lane)}.${token(id)}`, JSON.stringify({ ...value, origin: currentOrigin() }))
      .catch((error: unknown) => {
        if (!isConflict(error)) throw error;
      });
  }

  /** Works each lane in order, and lanes side by side, until `signal` aborts. One process at a time. */
  async drain(take: Take<T>, signal: AbortSignal): Promise<void> {
    const { log, name } = this;
    const bucket = await log.bucket(this.name);
    const lanes = new Map<string, { waiting: Item<T>[]; working: Promise<void> }>();
    const trying = { logger: log.logger, signal, doing: `work through ${this.name}` };

    const takeTraced: Take<T> = (first, waiting) =>
      traced(`take ${name}`, { kind: 'consumer', from: first.origin ?? {} }, async (span) => {
        const taken = await take(first, waiting);
        for (const { origin = {} } of waiting.slice(1, taken)) span.link(origin);
        return taken;
      });

    async function work(lane: string, waiting: Item<T>[]): Promise<void> {
      for (let [first] = waiting; first && !signal.aborted; [first] = waiting) {
        const taken = await takeTraced(first, waiting).catch((error: unknown) => {
          if (signal.aborted) return 0;
          log.logger.error({ reason: messageOf(error) }, 'A chat message was dropped');
          return 1;
        });
        for (const { key } of waiting.splice(0, taken)) {
          await persist(trying, () => bucket.put(key, '')).catch(() => undefined);
        }
      }
      lanes.delete(lane);
    }

    function enqueue(item: Item<T>): void {
      const [lane = ''] = item.key.split('.');
      const busy = lanes.get(lane);
      if (busy) return void busy.waiting.push(item);
      const waiting = [item];
      lanes.set(lane, { waiting, working: work(lane, waiting) });
    }

    const prefix = `$KV.${name}.`;
    let after = 0;
    await persist(trying, async () => {
      for await (const message of follow(log, `KV_${name}`, `${prefix}>`, { after, signal })) {
        after = message.seq;
        if (message.data.length === 0) continue;
        try {
          const [key, stored] = [message.subject.slice(prefix.length), message.json()];
          enqueue({ key, value: this.schema.parse(stored), ...Carried.parse(stored) });
        } catch (error) {
          log.logger.error({ reason: messageOf(error) }, `Could not read an item of ${name}`);
        }
      }
    }).catch((error: unknown) => {
      if (!signal.aborted && !log.nats.isClosed()) throw error;
    });
    await Promise.all([...lanes.values()].map(({ working }) => working));
  }
}
