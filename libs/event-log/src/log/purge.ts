import { splitAggregate } from '@bloom/contracts';
import type { JsMsg } from '@nats-io/jetstream';
import { blobBehind, removeBlobs } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { nextMessage } from '../follow.ts';
import { subjects } from '../topology.ts';
import { removeMessage } from '../trimming.ts';

export type Tombstone = Pick<JsMsg, 'subject' | 'seq' | 'time' | 'data'>;

/** Whether the relay has yet to finish with one of the commits that `tombstone` would remove. */
export async function hasUnrelayed(log: EventLog, tombstone: JsMsg): Promise<boolean> {
  const { ack_floor: floor } = await log.manager.consumers.info('LOG', tombstone.info.consumer);
  const first = await nextMessage(log, 'LOG', tombstone.subject, floor.stream_seq);
  return first !== null && first.seq < tombstone.seq;
}

/**
 * Removes what an aggregate stored before its tombstone. It may be repeated, and may run after the
 * aggregate has started again: whatever belongs to its new life stays.
 */
export async function purge(log: EventLog, aggregate: string, tombstone: Tombstone): Promise<void> {
  const { subject, seq, time } = tombstone;
  // Commits first, so that none is left pointing at an object that has gone.
  await removeCommits(log, tombstone);
  await removeBlobs(log, aggregate, { before: time, but: blobBehind(tombstone.data) });

  await Promise.all([
    log.bucket('snapshots'),
    log.bucket('credentials'),
    log.bucket('correlations'),
    log.bucket('outcomes'),
  ]);
  // Only a cache, and one that a replica may have written late.
  await log.manager.streams.purge('KV_snapshots', { filter: `$KV.snapshots.${aggregate}` });
  for (const [bucket, keys] of Object.entries({
    credentials: aggregate,
    correlations: `${aggregate}.>`,
    outcomes: `${aggregate}.>`,
  })) {
    const [stream, filter] = [`KV_${bucket}`, `$KV.${bucket}.${keys}`];
    await purgeBelow(log, stream, filter, await firstFrom(log, stream, filter, time));
  }

  // An agent prints until it hears that it is cancelled, so only a new start sets the limit here.
  const transcripts = subjects.transcripts(splitAggregate(aggregate).id);
  const { state } = await log.manager.streams.info('TRANSCRIPT');
  const restart = await nextMessage(log, 'LOG', subject, seq);
  const end = restart
    ? await firstFrom(log, 'TRANSCRIPT', transcripts, restart.time)
    : state.last_seq + 1;
  await purgeBelow(log, 'TRANSCRIPT', transcripts, end);
}

/** Newest first, so that what is left always folds. The server's own purge begins with the oldest. */
async function removeCommits(log: EventLog, { subject, seq }: Tombstone): Promise<void> {
  const positions = [];
  let found = await nextMessage(log, 'LOG', subject, 0);
  for (; found && found.seq < seq; found = await nextMessage(log, 'LOG', subject, found.seq)) {
    positions.push(found.seq);
  }
  for (const position of positions.reverse()) await removeMessage(log, 'LOG', position);
}

export async function purgeBelow(
  log: EventLog,
  stream: string,
  filter: string | undefined,
  seq: number,
) {
  // The server takes a limit of 1 for none at all.
  if (seq > 1) await log.manager.streams.purge(stream, { filter, seq });
}

/** The sequence below which all of a subject's messages were stored before `time`. */
export async function firstFrom(log: EventLog, stream: string, subject: string, time: Date) {
  let low = 1;
  let high = (await log.manager.streams.info(stream)).state.last_seq + 1;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const found = await nextMessage(log, stream, subject, middle - 1);
    if (found && found.time < time) low = found.seq + 1;
    else high = middle;
  }
  return low;
}
