import { type EventLog, logEnd, RELAY } from '@bloom/event-log';
import { BackupError } from '../errors.ts';
import type { Message, StreamRecord } from '../file/records.ts';
import {
  bucketStream,
  DEAD,
  INBOX,
  JOBS,
  KEPT_BUCKETS,
  KEPT_OBJECTS,
  LOG,
  stateOf,
  streamNames,
  TRANSCRIPT,
} from './kept.ts';
import { consumersOf, messagesBetween, unsettledIn } from './messages.ts';

/** Commits that were copied have been purged since, and perhaps the objects that they point at. */
export class DeletedMeanwhile extends BackupError {
  constructor() {
    super('A project was deleted during the backup. Run it again.');
  }
}

/** Each says what has been handed on, so it is read before the place that it hands on to. */
const HANDING_ON = (['chat-cursor', 'chat-inbox', 'chat-outbox'] as const).map(bucketStream);

const OTHERS = [...KEPT_BUCKETS, TRANSCRIPT, DEAD]
  .map(({ stream }) => stream)
  .filter((stream) => !HANDING_ON.includes(stream));

/**
 * Copies a running Bloom's streams, in rounds that each add what is new. A round's order makes it
 * safe to stop after any: nothing counts as handled unless what came of it is copied too, and
 * nothing names a position, or an object, that the copy lacks.
 */
export class StreamCopy {
  /** How far each stream has been copied. */
  readonly #copied = new Map<string, number>();
  #existing = new Set<string>();
  #commits = 0;
  #began = 0;
  #relayed = 0;
  #unsettled: Message[] = [];

  constructor(private readonly log: EventLog) {}

  get position(): number {
    return this.#copied.get(LOG.stream) ?? 0;
  }

  async *begin(): AsyncGenerator<StreamRecord> {
    yield { kind: 'log', created: (await logEnd(this.log)).created };
  }

  async *round(): AsyncGenerator<StreamRecord> {
    const { log } = this;
    this.#began = (await logEnd(log)).position;
    const relay = (await consumersOf(log, LOG.stream)).find(({ name }) => name === RELAY.durable);
    this.#relayed = relay?.ack_floor.stream_seq ?? 0;
    yield* this.#catchUp(HANDING_ON);
    // Kept back until the last round, as most of one round's are settled by the next.
    const jobs = await unsettledIn(log, JOBS.stream);
    this.#unsettled = [...jobs, ...(await unsettledIn(log, INBOX.stream))];
    yield* this.#catchUp([...OTHERS, LOG.stream, ...KEPT_OBJECTS.map(({ stream }) => stream)]);

    const { last_seq, messages } = await stateOf(log, LOG.stream);
    if (last_seq - messages !== this.position - this.#commits) throw new DeletedMeanwhile();
  }

  /** Whether nothing has been decided since the last round began. */
  async stoodStill(): Promise<boolean> {
    return (await logEnd(this.log)).position === this.#began;
  }

  *end(): Generator<StreamRecord> {
    yield* this.#unsettled;
    for (const { stream } of [DEAD, LOG]) {
      yield { kind: 'stream', stream, last: this.#copied.get(stream) ?? 0 };
    }
    yield { kind: 'relayed', position: this.#relayed };
  }

  async *#catchUp(streams: string[]): AsyncGenerator<Message> {
    const { log } = this;
    for (const stream of streams) {
      // A bucket is made on first use.
      if (!this.#existing.has(stream)) this.#existing = await streamNames(log);
      if (!this.#existing.has(stream)) continue;
      let last = (await stateOf(log, stream)).last_seq;
      const isBucket = stream.startsWith('KV_');
      for (let after = this.#copied.get(stream) ?? 0; after < last;) {
        const expected = last - after;
        let count = 0;
        for await (const message of messagesBetween(log, stream, after, last)) {
          count++;
          yield message;
        }
        if (stream === LOG.stream) this.#commits += count;
        after = last;
        // An entry that was not found may have been replaced meanwhile, and so lie further on.
        if (isBucket && count < expected) last = (await stateOf(log, stream)).last_seq;
      }
      this.#copied.set(stream, last);
    }
  }
}
