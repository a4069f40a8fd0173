import type { Msg } from '@nats-io/transport-node';
import { z } from 'zod';
import type { EventLog } from './connection.ts';

// A request or a reply may be too large for one message. Unlike a blob it is wanted once, and now,
// so its sender keeps it in memory and the receiver fetches it by the slice.

/** Well under the server's 1 MiB. */
const SLICE_BYTES = 512 * 1024;
const SLICE_MS = 30_000;

const Pointer = z.object({ $parcel: z.object({ subject: z.string(), size: z.int() }) });

/** JSON for a message that is about to be sent. */
export function encodeMessage(log: EventLog, value: unknown): Uint8Array {
  const bytes = Buffer.from(JSON.stringify(value));
  if (bytes.length <= SLICE_BYTES) return bytes;

  const subject = log.inbox();
  const unclaimed = setTimeout(() => slices.unsubscribe(), SLICE_MS).unref();
  const slices = log.nats.subscribe(subject, {
    callback(error, message) {
      if (error) return;
      const start = Number(message.string());
      message.respond(bytes.subarray(start, start + SLICE_BYTES));
      if (start + SLICE_BYTES < bytes.length) return void unclaimed.refresh();
      clearTimeout(unclaimed);
      slices.unsubscribe();
    },
  });
  return Buffer.from(JSON.stringify({ $parcel: { subject, size: bytes.length } }));
}

/** The value that `encodeMessage` was given. */
export async function decodeMessage(log: EventLog, message: Msg): Promise<unknown> {
  const value: unknown = message.json();
  const pointer = Pointer.safeParse(value).data?.$parcel;
  if (!pointer) return value;
  const slices: Uint8Array[] = [];
  for (let start = 0; start < pointer.size; start += SLICE_BYTES) {
    slices.push((await log.nats.request(pointer.subject, `${start}`, { timeout: SLICE_MS })).data);
  }
  return JSON.parse(Buffer.concat(slices).toString());
}
