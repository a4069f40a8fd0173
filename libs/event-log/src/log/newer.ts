import type { NewerLogError } from '@bloom/contracts';
import type { EventLog } from '../connection.ts';

const listeners = new WeakMap<EventLog, (error: NewerLogError) => void>();

/**
 * Hears when any reader on this connection meets what a newer Bloom wrote. That reader waits, and
 * keeps its messages from newer replicas, until its service is stopped.
 */
export function onNewerLog(log: EventLog, listener: (error: NewerLogError) => void): void {
  listeners.set(log, listener);
}

export const reportNewerLog = (log: EventLog, error: NewerLogError) => listeners.get(log)?.(error);
