import { z } from 'zod';
import { decode, type Message } from '../file/records.ts';
import { bucketStream } from './kept.ts';

const Entry = z.record(z.string(), z.unknown());

/** When the LOG that was backed up, and the restored one, were made. */
export interface Created {
  was: string;
  now: string;
}

/** The entries that quote something which a restore changes. */
const CHANGES: Record<string, (entry: Record<string, unknown>, created: Created) => object> = {
  // The notifier drops a cursor that names another LOG, and with it the news that it had yet to tell.
  [bucketStream('chat-cursor')]: ({ created }, { was, now }) =>
    created === was ? { created: now } : {},
  // These are sequences in INBOX and JOBS, by which the clock would take back some other job.
  [bucketStream('clock')]: () => ({ tick: 0, probes: {} }),
};

/** A message's data, as the restored Bloom needs it. */
export function adapted(message: Message, created: Created): Uint8Array {
  const data = decode(message.data);
  const change = CHANGES[message.stream];
  if (!change || data.length === 0) return data;
  const entry = Entry.parse(JSON.parse(data.toString()));
  return Buffer.from(JSON.stringify({ ...entry, ...change(entry, created) }));
}
