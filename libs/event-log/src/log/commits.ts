import { type Commit, NewerLogError, readCommit, writeCommit } from '@bloom/contracts';
import { currentOrigin } from '@bloom/telemetry';
import { pack, unpack } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { keepOrigin, originHeaders } from '../observing/headers.ts';
import { follow, type FollowOptions, lastSequence, nextMessage } from '../follow.ts';
import { isConflict, permanently, persist } from '../persist.ts';
import { subjects } from '../topology.ts';
import { reportNewerLog } from './newer.ts';

/** Gives the commit with its position, or null if its aggregate is no longer at `after`. */
export async function append(
  log: EventLog,
  commit: Omit<Commit, 'position'>,
  after: number,
): Promise<Commit | null> {
  const stored = permanently(() => writeCommit(commit));
  const payload = await pack(log, commit.aggregate, stored);
  try {
    // No message id: the expected sequence stops a repeat, and the key is found on reading forward.
    const { seq } = await log.streams.publish(subjects.log(commit.aggregate), payload, {
      expect: { lastSubjectSequence: after },
      // LOG is kept for ever, so it carries an origin only where there is a trace to follow.
      headers: currentOrigin().traceparent ? originHeaders() : undefined,
    });
    return { position: seq, ...commit };
  } catch (error) {
    if (isConflict(error)) return null;
    throw error;
  }
}

/** Null if the commit has been purged since it was fetched, and its object with it. */
export async function decodeCommit(
  log: EventLog,
  { seq, data }: { seq: number; data: Uint8Array },
): Promise<Commit | null> {
  try {
    const stored = await unpack(log, data);
    return permanently(() => readCommit(seq, stored));
  } catch (error) {
    if (error instanceof NewerLogError) reportNewerLog(log, error);
    if (await log.manager.streams.getMessage('LOG', { seq })) throw error;
    return null;
  }
}

export async function nextCommit(
  log: EventLog,
  aggregate: string,
  after: number,
): Promise<Commit | null> {
  const message = await nextMessage(log, 'LOG', subjects.log(aggregate), after);
  return message && ((await decodeCommit(log, message)) ?? nextCommit(log, aggregate, message.seq));
}

/** Every commit after `options.after`, in order, and then each new one as it comes. */
export async function* followLog(
  log: EventLog,
  { aggregate = '>', ...options }: FollowOptions & { aggregate?: string },
): AsyncGenerator<Commit> {
  const trying = { logger: log.logger, signal: options.signal, doing: 'read a commit' };
  for await (const message of follow(log, 'LOG', subjects.log(aggregate), options)) {
    const commit = await persist(trying, () => decodeCommit(log, message));
    if (commit) yield keepOrigin(commit, message.headers);
  }
}

/** All of an aggregate's commits so far, or those after a position. */
export async function historyOf(log: EventLog, aggregate: string, after = 0): Promise<Commit[]> {
  const until = await lastSequence(log, 'LOG', subjects.log(aggregate));
  const { signal } = new AbortController();
  const commits = [];
  for await (const commit of followLog(log, { aggregate, after, until, signal }))
    commits.push(commit);
  return commits;
}

/** Throws if a newer Bloom wrote the last commit, as it will have after a downgrade. */
export async function requireKnownLog(log: EventLog): Promise<void> {
  const { position: seq } = await logEnd(log);
  const last = seq > 0 && (await log.manager.streams.getMessage('LOG', { seq }));
  if (!last) return;
  await decodeCommit(log, last).catch((error: unknown) => {
    if (error instanceof NewerLogError) throw error;
  });
}

/** The position of the last commit, and when this LOG was made, which tells one log from another. */
export async function logEnd(log: EventLog): Promise<{ position: number; created: string }> {
  const { state, created } = await log.manager.streams.info('LOG');
  return { position: state.last_seq, created };
}
