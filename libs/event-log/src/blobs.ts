import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { BlobRef } from '@bloom/contracts';
import { z } from 'zod';
import type { EventLog } from './connection.ts';
import { PermanentError, permanently } from './persist.ts';

/** Well under the server's 1 MiB, which counts headers too. */
const INLINE_BYTES = 256 * 1024;

/** Stores content by aggregate and hash, so that storing it twice is harmless. */
export async function putBlob(
  log: EventLog,
  aggregate: string,
  content: string | Uint8Array,
): Promise<BlobRef> {
  const bytes = Buffer.from(content);
  const name = `${aggregate}/${createHash('sha256').update(bytes).digest('hex')}`;
  const stored = await log.objects.info(name);
  if (!stored || stored.deleted) await log.objects.putBlob({ name }, bytes);
  return { name, size: bytes.length };
}

export async function getBlob(log: EventLog, { name }: BlobRef): Promise<Buffer> {
  const object = await log.objects.get(name);
  if (!object) throw new PermanentError(`The object store has no ${name}`);
  // A server that dies mid-read leaves the stream open for ever.
  let stopListening = () => {};
  const interrupted = new Promise<never>((_, reject) => {
    stopListening = log.onReconnect(() => reject(new Error(`NATS went away during ${name}`)));
  });
  try {
    return await Promise.race([buffer(object.data), interrupted]);
  } finally {
    stopListening();
  }
}

const Pointer = z.object({ $blob: BlobRef });

/** JSON for a message or a KV entry. What is large goes to the object store, behind a pointer. */
export async function pack(log: EventLog, aggregate: string, value: unknown): Promise<Uint8Array> {
  const bytes = Buffer.from(JSON.stringify(value));
  if (bytes.length <= INLINE_BYTES) return bytes;
  return Buffer.from(JSON.stringify({ $blob: await putBlob(log, aggregate, bytes) }));
}

const parse = (bytes: Uint8Array) =>
  permanently((): unknown => JSON.parse(new TextDecoder().decode(bytes)));

export async function unpack(log: EventLog, bytes: Uint8Array): Promise<unknown> {
  const value = parse(bytes);
  if (typeof value !== 'object' || value === null || !('$blob' in value)) return value;
  return parse(await getBlob(log, permanently(() => Pointer.parse(value)).$blob));
}
