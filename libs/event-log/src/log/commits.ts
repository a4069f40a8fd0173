import { type Commit, readCommit, writeCommit } from '@bloom/contracts';
import { pack, unpack } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { follow, type FollowOptions } from '../follow.ts';
import { isConflict, permanently, persist } from '../persist.ts';
import { subjects } from '../topology.ts';

/** Gives the commit as any reader will see it, or null if its aggregate is no longer at `after`. */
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
    });
    return readCommit(seq, JSON.parse(JSON.stringify(stored)));
  } catch (error) {
    if (isConflict(error)) return null;
    throw error;
  }
}

export async function decodeCommit(log: EventLog, message: { seq: number; data: Uint8Array }) {
  const stored = await unpack(log, message.data);
  return permanently(() => readCommit(message.seq, stored));
}

export async function nextCommit(log: EventLog, aggregate: string, after: number) {
  const request = { seq: after + 1, next_by_subj: subjects.log(aggregate) };
  const message = await log.manager.streams.getMessage('LOG', request);
  return message && decodeCommit(log, message);
}

/** Every commit after `options.after`, in order, and then each new one as it comes. */
export async function* followLog(log: EventLog, options: FollowOptions): AsyncGenerator<Commit> {
  const trying = { logger: log.logger, signal: options.signal, doing: 'read a commit' };
  for await (const message of follow(log, 'LOG', subjects.log('>'), options)) {
    yield await persist(trying, () => decodeCommit(log, message));
  }
}

/** The position of the last commit, and when this LOG was made, which tells one log from another. */
export async function logEnd(log: EventLog): Promise<{ position: number; created: string }> {
  const { state, created } = await log.manager.streams.info('LOG');
  return { position: state.last_seq, created };
}
