import type { EventLog } from '@bloom/event-log';
import { BackupError } from './errors.ts';
import { readRecords } from './file/read.ts';
import { isFileRecord } from './file/records.ts';
import { HomeLoad } from './home/load.ts';
import { HomeTarget } from './home/target.ts';
import type { Inspected } from './inspect.ts';
import { StreamLoad } from './streams/load.ts';
import { isMarked, mark, removeStreams, requireEmptyLog, unmark } from './streams/target.ts';

export interface RestoreOptions {
  /** Gives a new connection, which the caller closes. Null leaves the log out. */
  connect: (() => Promise<EventLog>) | null;
  /** Null leaves the files out. */
  home: string | null;
  signal?: AbortSignal;
}

/** Refuses before it changes anything. Once it has begun, the target is marked until it is whole. */
export async function restore(backup: Inspected, options: RestoreOptions): Promise<void> {
  const log = await options.connect?.();
  const target = options.home === null ? null : new HomeTarget(options.home);

  const job = `${backup.sha256}${log ? ' with its log' : ''}`;
  if (target?.mark?.whole !== job || (log && (await isMarked(log)))) {
    if (log) await requireEmptyLog(log);
    target?.requireEmpty(backup.roots);
    if (log) {
      await mark(log);
      await removeStreams(log);
    }
    await load(backup, target, options);
    target?.place(backup.roots, job);
  }
  if (log) await unmark(log);
  target?.unmark();
}

async function load(backup: Inspected, target: HomeTarget | null, options: RestoreOptions) {
  const files = target && new HomeLoad(target.begin());
  // Connecting makes the streams anew.
  const streams = options.connect && new StreamLoad(await options.connect());
  const { sha256 } = await readRecords(backup.read(), (record) => {
    options.signal?.throwIfAborted();
    return isFileRecord(record) ? files?.take(record) : streams?.take(record);
  }).finally(() => files?.finish());
  if (sha256 !== backup.sha256) throw new BackupError('The backup changed while it was restored.');
  await streams?.finish();
}

/** Half a restore looks like a Bloom that has lost its past, so nothing may run on it or copy it. */
export const isRestoring = async (log: EventLog | null, home: string) =>
  new HomeTarget(home).mark !== null || (log !== null && (await isMarked(log)));

export const unfinishedRestore = () =>
  new BackupError(
    'A restore is under way here, or was interrupted. Let it end, or run `bloom restore` again.',
  );
