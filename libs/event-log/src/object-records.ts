import { createHash } from 'node:crypto';
import type { ObjectInfo } from '@nats-io/obj';
import { headers } from '@nats-io/transport-node';
import { z } from 'zod';
import type { EventLog } from './connection.ts';
import { nextMessage } from './follow.ts';
import { isConflict } from './persist.ts';

/** The client's own update and delete do not compare and set, so these write its records directly. */
const STREAM = 'OBJ_blobs';

const RECORDS = '$O.blobs.M.';

const ObjectRecord = z.looseObject({ nuid: z.string() });

const recordAt = (log: EventLog, revision: number) =>
  log.manager.streams.getMessage(STREAM, { seq: revision });

async function replace(log: EventLog, old: { subject: string; seq: number }, record: unknown) {
  const rollup = headers();
  rollup.set('Nats-Rollup', 'sub');
  try {
    const options = { headers: rollup, expect: { lastSubjectSequence: old.seq } };
    await log.streams.publish(old.subject, JSON.stringify(record), options);
    return true;
  } catch (error) {
    if (isConflict(error)) return false;
    throw error;
  }
}

/** Asks the leader for each chunk. The client's own reader hangs if its server or the object goes. */
export async function readObject(log: EventLog, object: ObjectInfo): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for (let after = 0; chunks.length < object.chunks;) {
    const chunk = await nextMessage(log, STREAM, `$O.blobs.C.${object.nuid}`, after);
    if (!chunk) throw new Error(`${object.name} was removed while it was read`);
    chunks.push(chunk.data);
    after = chunk.seq;
  }
  const bytes = Buffer.concat(chunks);
  const digest = createHash('sha256').update(bytes).digest('base64url');
  if (!object.digest.includes(digest)) throw new Error(`${object.name} is damaged`);
  return bytes;
}

/** Makes an object count as stored now. False if it has changed since `revision`. */
export async function touchObject(log: EventLog, revision: number): Promise<boolean> {
  const message = await recordAt(log, revision);
  return message !== null && replace(log, message, message.json());
}

/** Deletes an object, unless it has been stored or touched since `time`. */
export async function removeObjectBefore(log: EventLog, name: string, time: Date): Promise<void> {
  const info = await log.objects.info(name);
  const message = info && (await recordAt(log, info.revision));
  if (!message || message.time >= time) return;
  const record = ObjectRecord.parse(message.json());
  if (await replace(log, message, { ...record, deleted: true, size: 0, chunks: 0, digest: '' })) {
    await log.manager.streams.purge(STREAM, { filter: `$O.blobs.C.${record.nuid}` });
  }
}

/** Deleted ones too, which the client's own listing leaves out. */
export async function objectNames(log: EventLog): Promise<string[]> {
  const { state } = await log.manager.streams.info(STREAM, { subjects_filter: `${RECORDS}>` });
  return Object.keys(state.subjects ?? {}).map((subject) =>
    Buffer.from(subject.slice(RECORDS.length), 'base64url').toString(),
  );
}
