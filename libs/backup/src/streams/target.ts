import type { EventLog } from '@bloom/event-log';
import { StorageType } from '@nats-io/jetstream';
import { BackupError } from '../errors.ts';
import { bucketStream, INBOX, JOBS, KEPT, LOG, stateOf, streamNames } from './kept.ts';
import { consumersOf } from './messages.ts';

/** An empty stream that exists from a restore's first change to its last. */
const MARK = 'RESTORING';

/** What Bloom writes merely by starting. */
const MADE_AT_START = (['tokens', 'chat-cursor', 'hosts'] as const).map(bucketStream);

export const isMarked = async (log: EventLog) => (await streamNames(log)).has(MARK);

export async function mark(log: EventLog): Promise<void> {
  if (await isMarked(log)) return;
  await log.manager.streams.add({
    name: MARK,
    subjects: ['restoring'],
    storage: StorageType.File,
    num_replicas: log.replicas,
  });
}

export async function unmark(log: EventLog): Promise<void> {
  if (await isMarked(log)) await log.manager.streams.delete(MARK);
}

/** No service starts under the mark, so all that lies under it is an earlier restore's. */
export async function requireEmptyLog(log: EventLog): Promise<void> {
  const existing = await streamNames(log);
  if (existing.has(MARK)) return;
  for (const stream of KEPT.keys()) {
    if (!existing.has(stream) || MADE_AT_START.includes(stream)) continue;
    if ((await stateOf(log, stream)).messages === 0) continue;
    throw new BackupError(
      `This Bloom is not empty: its ${stream} holds data, which a restore would destroy. ` +
        'Move BLOOM_HOME aside, or name an empty NATS server in BLOOM_NATS_URL.',
    );
  }
  for (const { stream } of [LOG, INBOX, JOBS]) {
    if ((await consumersOf(log, stream)).every(({ num_waiting }) => !num_waiting)) continue;
    throw new BackupError(
      `A service is reading ${stream}. Stop all of Bloom's services, leave NATS up, and try again.`,
    );
  }
}

/** Deleted and not purged, so that sequences start again and consumers go. */
export async function removeStreams(log: EventLog): Promise<void> {
  for (const stream of await streamNames(log)) {
    if (KEPT.has(stream)) await log.manager.streams.delete(stream);
  }
}
