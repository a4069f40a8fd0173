import { z } from 'zod';
import { blobBehind, packBytes, unpack } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { nextCommit } from './commits.ts';

const Snapshot = z.object({
  rules: z.string(),
  position: z.int(),
  state: z.unknown(),
  handled: z.array(z.tuple([z.string(), z.object({ position: z.int(), at: z.number() })])),
});
export type Snapshot = z.infer<typeof Snapshot>;

/** Null where there is none that these rules can use. A snapshot is only a cache, so any fault is a miss. */
export async function loadSnapshot(log: EventLog, aggregate: string, rules: string) {
  try {
    const entry = await (await log.bucket('snapshots')).get(aggregate);
    if (entry?.operation !== 'PUT') return null;
    const snapshot = Snapshot.parse(await unpack(log, entry.value));
    return snapshot.rules === rules && (await isInLog(log, aggregate, snapshot)) ? snapshot : null;
  } catch (err) {
    log.logger.warn({ err, aggregate }, 'Ignoring a snapshot');
    return null;
  }
}

/** A power cut or a restore can leave a snapshot of commits that LOG no longer holds. */
async function isInLog(log: EventLog, aggregate: string, { position, handled }: Snapshot) {
  const commit = await nextCommit(log, aggregate, position - 1);
  return commit?.position === position && commit.key === handled.at(-1)?.[0];
}

/** Gives its size in bytes. */
export async function saveSnapshot(log: EventLog, aggregate: string, snapshot: Snapshot) {
  const bytes = Buffer.from(JSON.stringify(snapshot));
  await store(log, aggregate, bytes);
  return bytes.length;
}

async function store(log: EventLog, aggregate: string, bytes: Uint8Array): Promise<void> {
  try {
    const bucket = await log.bucket('snapshots');
    const previous = await bucket.get(aggregate);
    const payload = await packBytes(log, aggregate, bytes);
    await bucket.put(aggregate, payload);
    if (previous?.operation !== 'PUT' || Buffer.from(payload).equals(previous.value)) return;
    const replaced = blobBehind(previous.value);
    if (replaced) await log.objects.delete(replaced);
  } catch (err) {
    log.logger.warn({ err, aggregate }, 'Could not save a snapshot');
  }
}
