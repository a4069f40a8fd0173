import type { BucketName } from './buckets.ts';
import type { EventLog } from './connection.ts';

/**
 * A bucket's keys, deleted ones too. The leader answers, where the client's own listing may be
 * served by a server that is behind, or gone.
 */
export async function keysOf(log: EventLog, name: BucketName, filter = '>'): Promise<string[]> {
  await log.bucket(name);
  const prefix = `$KV.${name}.`;
  const { state } = await log.manager.streams.info(`KV_${name}`, {
    subjects_filter: prefix + filter,
  });
  return Object.keys(state.subjects ?? {}).map((subject) => subject.slice(prefix.length));
}
