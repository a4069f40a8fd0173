import { type Queue, token } from '@bloom/contracts';
import { type JetStreamManager, RetentionPolicy, StorageType } from '@nats-io/jetstream';
import { nanos } from '@nats-io/transport-node';

/** Fixed for good: changing it would reorder what is already in INBOX. */
export const PARTITIONS = 16;
export const ANY_HOST = 'any';
export const WEEK_MS = 7 * 24 * 3600_000;

export const partitionOf = (aggregate: string) => parseInt(token(aggregate, 6), 16) % PARTITIONS;

export const subjects = {
  inbox: (aggregate: string) => `in.${partitionOf(aggregate)}.${aggregate}`,
  partition: (partition: number) => `in.${partition}.>`,
  log: (aggregate: string) => `log.${aggregate}`,
  jobs: (queue: Queue, host: string) => `job.${queue}.${host}`,
  directory: (service: string) => `directory.${service}`,
  cancel: (job: string) => `cancel.${job}`,
  transcript: (project: string, task: string) => `transcript.${project}.${token(task)}`,
  transcripts: (project: string) => `transcript.${project}.>`,
  cancelCall: (call: string) => `mcp.cancel.${call}`,
  accessLost: 'access.lost',
  dead: (source: string) => `dead.${source}`,
  host: (host: string, request: string) => `host.${host}.${request}`,
};

export const streams = {
  INBOX: 'in.>',
  LOG: 'log.>',
  JOBS: 'job.>',
  TRANSCRIPT: 'transcript.>',
  DEAD: 'dead.>',
};
export type Stream = keyof typeof streams;
export const STREAM_NAMES = Object.keys(streams) as Stream[];

export async function createStreams(manager: JetStreamManager, replicas = 1): Promise<void> {
  const existing = new Set<string>();
  for await (const name of manager.streams.names()) existing.add(name);
  for (const [name, subject] of Object.entries(streams)) {
    if (existing.has(name)) continue;
    await manager.streams.add({
      name,
      subjects: [subject],
      num_replicas: replicas,
      storage: StorageType.File,
      // Not a work queue: a restarted server knows only the ids of the messages that it still holds.
      retention: RetentionPolicy.Limits,
      duplicate_window: nanos(120_000),
    });
  }
}
