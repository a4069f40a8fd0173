import { type BucketName, BUCKETS, type EventLog, OBJECT_STORES } from '@bloom/event-log';
import { Objm } from '@nats-io/obj';

/** A stream of JetStream's whose messages a backup holds. A bucket is one too. */
export interface Kept {
  stream: string;
  /** How each of its subjects begins. */
  prefix: string;
  /** People and events quote its sequences, so a restore keeps them, gaps and all. */
  numbered?: true;
  /** Makes it, where connecting does not. */
  open?: (log: EventLog) => Promise<unknown>;
}

export const LOG: Kept = { stream: 'LOG', prefix: 'log.', numbered: true };
export const DEAD: Kept = { stream: 'DEAD', prefix: 'dead.', numbered: true };
export const INBOX: Kept = { stream: 'INBOX', prefix: 'in.' };
export const JOBS: Kept = { stream: 'JOBS', prefix: 'job.' };
export const TRANSCRIPT: Kept = { stream: 'TRANSCRIPT', prefix: 'transcript.' };

const backedUp = (table: Record<string, { backedUp: boolean }>) =>
  Object.keys(table).filter((name) => table[name]?.backedUp);

export const bucketStream = (name: BucketName) => `KV_${name}`;

export const KEPT_BUCKETS = (backedUp(BUCKETS) as BucketName[]).map((name): Kept => ({
  stream: bucketStream(name),
  prefix: `$KV.${name}.`,
  open: (log) => log.bucket(name),
}));

export const KEPT_OBJECTS = backedUp(OBJECT_STORES).map((name): Kept => ({
  stream: `OBJ_${name}`,
  prefix: `$O.${name}.`,
  open: (log) => new Objm(log.nats).create(name, { replicas: log.replicas }),
}));

export const KEPT = new Map(
  [LOG, INBOX, JOBS, TRANSCRIPT, DEAD, ...KEPT_BUCKETS, ...KEPT_OBJECTS].map((kept) => [
    kept.stream,
    kept,
  ]),
);

export async function streamNames(log: EventLog): Promise<Set<string>> {
  const names = new Set<string>();
  for await (const name of log.manager.streams.names()) names.add(name);
  return names;
}

export const stateOf = async (log: EventLog, stream: string) =>
  (await log.manager.streams.info(stream)).state;
