import { type EventLog, logEnd, markRelayed } from '@bloom/event-log';
import { headers, type MsgHdrs } from '@nats-io/transport-node';
import { BackupError, newer } from '../errors.ts';
import type { Message, StreamRecord } from '../file/records.ts';
import { adapted, type Created } from './adapt.ts';
import { type Kept, KEPT, stateOf } from './kept.ts';

const IN_FLIGHT = { messages: 500, bytes: 4 * 1024 * 1024 };
/** A server that syncs every write answers the last of a flight late. */
const PUBLISH_MS = 120_000;

interface Loading extends Kept {
  last: number;
  /** How many of its messages are the backup's, and how many only fill a gap. */
  messages: number;
  fillers: number;
}

const fillerSubject = ({ prefix }: Kept) => `${prefix}_gap`;

const disturbed = (stream: string) =>
  new BackupError(`Something else changed ${stream} during the restore. Stop it, and try again.`);

/** Puts checked records into empty streams that nothing else reads or writes. */
export class StreamLoad {
  readonly #streams = new Map<string, Loading>();
  #flight: Promise<void>[] = [];
  #flightBytes = 0;
  #created: Created = { was: '', now: '' };
  #relayed = 0;

  constructor(private readonly log: EventLog) {}

  async take(record: StreamRecord): Promise<void> {
    if (record.kind === 'log') {
      this.#created = { was: record.created, now: (await logEnd(this.log)).created };
    } else if (record.kind === 'relayed') this.#relayed = record.position;
    else if (record.kind === 'stream') await this.#skipTo(await this.#open(record), record.last);
    else {
      const loading = await this.#open(record);
      await this.#skipTo(loading, record.sequence - 1);
      loading.messages++;
      await this.#publish(
        loading,
        record.subject,
        adapted(record, this.#created),
        headersOf(record),
      );
    }
  }

  async finish(): Promise<void> {
    const { log } = this;
    await this.#land();
    for (const loading of this.#streams.values()) {
      const { stream } = loading;
      if (loading.fillers > 0) {
        await log.manager.streams.purge(stream, { filter: fillerSubject(loading) });
      }
      if (!loading.numbered) continue;
      const { messages, last_seq } = await stateOf(log, stream);
      if (messages !== loading.messages || last_seq !== loading.last) throw disturbed(stream);
    }
    await markRelayed(log, this.#relayed);
  }

  async #open({ stream }: { stream: string }): Promise<Loading> {
    let loading = this.#streams.get(stream);
    if (!loading) {
      const kept = KEPT.get(stream);
      if (!kept) throw newer(`the stream ${stream}`);
      await kept.open?.(this.log);
      this.#streams.set(stream, (loading = { ...kept, last: 0, messages: 0, fillers: 0 }));
    }
    return loading;
  }

  /** The server alone gives out sequences, so a gap's must be used up. */
  async #skipTo(loading: Loading, sequence: number): Promise<void> {
    if (!loading.numbered) return;
    for (; loading.last < sequence; loading.fillers++) {
      await this.#publish(loading, fillerSubject(loading), new Uint8Array());
    }
  }

  async #publish(loading: Loading, subject: string, data: Uint8Array, headers?: MsgHdrs) {
    const expected = ++loading.last;
    const stored = this.log.streams
      .publish(subject, data, { headers, timeout: PUBLISH_MS })
      .then(({ seq }) => {
        if (seq !== expected) throw disturbed(loading.stream);
      });
    // It is awaited when its flight lands, and must not count as unhandled until then.
    stored.catch(() => undefined);
    this.#flight.push(stored);
    this.#flightBytes += data.length;
    if (this.#flight.length >= IN_FLIGHT.messages || this.#flightBytes >= IN_FLIGHT.bytes) {
      await this.#land();
    }
  }

  async #land(): Promise<void> {
    await Promise.all(this.#flight);
    this.#flight = [];
    this.#flightBytes = 0;
  }
}

function headersOf(message: Message): MsgHdrs {
  const all = headers();
  for (const [name, values] of message.headers ?? []) {
    for (const value of values) all.append(name, value);
  }
  return all;
}
