import { Readable } from 'node:stream';
import type { Commit } from '@bloom/contracts';
import { type EventLog, followLog, type FollowOptions } from '@bloom/event-log';

const COMMITS_PER_BATCH = 500;

/**
 * A batch is whatever arrived while the last was written: one commit when idle, many under load.
 * `linger` is given a batch's first commit, and may wait for more.
 */
export async function* batches(
  log: EventLog,
  options: FollowOptions,
  linger?: (first: Commit) => Promise<void>,
): AsyncGenerator<Commit[]> {
  const commits = Readable.from(followLog(log, options), { highWaterMark: COMMITS_PER_BATCH });
  for await (const first of commits as AsyncIterable<Commit>) {
    if (commits.readableLength < COMMITS_PER_BATCH / 2) await linger?.(first);
    const waiting = Array.from({ length: commits.readableLength }, () => commits.read() as Commit);
    yield [first, ...waiting];
  }
}
