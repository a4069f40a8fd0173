import { token } from '@bloom/contracts';
import { isTracing, Origin } from '@bloom/telemetry';
import type { EventLog } from '../connection.ts';

/** A task or a change: work that may wait, and be set going by an input about something else. */
export interface Thread {
  project: string | undefined;
  kind: 'task' | 'change';
  id: string;
}

const keyOf = ({ project, kind, id }: Thread) => token(`${project} ${kind} ${id}`, 32);

/** A failure here costs a link, and must not hold up the relay. */
async function ifTracing<T>(log: EventLog, step: () => Promise<T>): Promise<T | undefined> {
  if (!isTracing()) return undefined;
  return step().catch((err: unknown) => void log.logger.debug({ err }, 'Lost a link of a trace'));
}

/** Where the work on a thread last stood. It is in KV, since any replica may relay what follows. */
export const recall = (log: EventLog, thread: Thread) =>
  ifTracing(log, async () => {
    const entry = await (await log.bucket('traces')).get(keyOf(thread));
    return entry?.operation === 'PUT' ? Origin.parse(entry.json()) : undefined;
  });

export async function remember(log: EventLog, thread: Thread, origin: Origin): Promise<void> {
  if (!origin.traceparent) return;
  await ifTracing(log, async () =>
    (await log.bucket('traces')).put(keyOf(thread), JSON.stringify(origin)),
  );
}
