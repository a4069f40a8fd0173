import { createHash } from 'node:crypto';
import { BlobRef } from '@bloom/contracts';
import { z } from 'zod';
import type { EventLog } from './connection.ts';
import { objectNames, readObject, removeObjectBefore, touchObject } from './object-records.ts';
import { isConflict, PermanentError, permanently } from './persist.ts';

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
  for (let kept = false; !kept;) {
    const stored = await log.objects.info(name);
    // Touched, so that the purge of its aggregate's earlier life leaves it.
    if (stored && !stored.deleted) kept = await touchObject(log, stored.revision);
    else {
      // A second writer must not replace the first one's chunks, which someone may be reading.
      await log.objects
        .putBlob({ name }, bytes, { previousRevision: stored?.revision ?? 0 })
        .catch((error: unknown) => {
          if (!isConflict(error)) throw error;
        });
      kept = true;
    }
  }
  return { name, size: bytes.length };
}

/** Removes the objects that an aggregate last stored before a time. */
export async function removeBlobs(
  log: EventLog,
  aggregate: string,
  { before, but }: { before: Date; but: string | undefined },
): Promise<void> {
  for (const name of await objectNames(log)) {
    if (name.startsWith(`${aggregate}/`) && name !== but)
      await removeObjectBefore(log, name, before);
  }
}

export async function getBlob(log: EventLog, { name }: BlobRef): Promise<Buffer> {
  const object = await log.objects.info(name);
  if (!object || object.deleted) throw new PermanentError(`The object store has no ${name}`);
  return readObject(log, object);
}

const Pointer = z.object({ $blob: BlobRef });

/** JSON for a message or a KV entry. What is large goes to the object store, behind a pointer. */
export const pack = (log: EventLog, aggregate: string, value: unknown) =>
  packBytes(log, aggregate, Buffer.from(JSON.stringify(value)));

export async function packBytes(
  log: EventLog,
  aggregate: string,
  bytes: Uint8Array,
): Promise<Uint8Array> {
  if (bytes.length <= INLINE_BYTES) return bytes;
  return Buffer.from(JSON.stringify({ $blob: await putBlob(log, aggregate, bytes) }));
}

const decoder = new TextDecoder();
const parse = (bytes: Uint8Array) => permanently((): unknown => JSON.parse(decoder.decode(bytes)));

export async function unpack(log: EventLog, bytes: Uint8Array): Promise<unknown> {
  const value = parse(bytes);
  if (typeof value !== 'object' || value === null || !('$blob' in value)) return value;
  return parse(await getBlob(log, permanently(() => Pointer.parse(value)).$blob));
}

/** The name of the object that packed bytes point at, if they do. */
export const blobBehind = (bytes: Uint8Array) => Pointer.safeParse(parse(bytes)).data?.$blob.name;
