import { NewerLogError, readCommit } from '@bloom/contracts';
import { damaged, newer } from '../errors.ts';
import { decode, type Message, type StreamRecord } from '../file/records.ts';
import { KEPT, LOG } from './kept.ts';

/** Refuses records that this Bloom could not put back as they were. */
export class StreamCheck {
  readonly #last = new Map<string, number>();

  get position(): number {
    return this.#last.get(LOG.stream) ?? 0;
  }

  take(record: StreamRecord): void {
    if (record.kind === 'log') return;
    if (record.kind === 'relayed') {
      if (record.position > this.position) throw damaged('the relay is ahead of its log');
      return;
    }
    const { stream } = record;
    const kept = KEPT.get(stream);
    if (!kept) throw newer(`the stream ${stream}`);
    const last = this.#last.get(stream) ?? 0;
    const isInOrder = record.kind === 'stream' ? record.last >= last : record.sequence > last;
    if (!isInOrder) throw damaged(`${stream} is out of order`);
    this.#last.set(stream, record.kind === 'stream' ? record.last : record.sequence);
    if (record.kind === 'stream') return;

    if (!record.subject.startsWith(kept.prefix) || /[\s*>]/.test(record.subject)) {
      throw damaged(`${record.subject} is no subject of ${stream}`);
    }
    if (kept === LOG) checkCommit(record);
  }
}

function checkCommit({ sequence, data }: Message): void {
  try {
    readCommit(sequence, JSON.parse(decode(data).toString()));
  } catch (error) {
    // Anything else points at an object, or was as unreadable in the log that it came from.
    if (error instanceof NewerLogError) throw newer(error.what);
  }
}
