import type { Environment } from '@bloom/settings';
import type { Logger } from 'pino';
import type { EventLog } from './connection.ts';

export interface Running {
  /** Takes no more work, finishes or hands back what it holds, and resolves when it has. */
  stop(): Promise<void>;
  /** Why a started service is not ready, NATS aside. Null when it is. */
  obstacle?(): string | null;
}

/** What every service's `start` is given. The caller closes `log` after `stop`. */
export interface ServiceContext {
  env: Environment;
  log: EventLog;
  logger: Logger;
}

/** How long work under way may go on after `stop`: what the operator set, or else `usualMs`. */
export const drainMsOf = ({ BLOOM_DRAIN_SECONDS: seconds }: Environment, usualMs = 3000) =>
  seconds === undefined ? usualMs : seconds * 1000;

export function together(parts: readonly Running[]): Running {
  return {
    async stop() {
      await Promise.all(parts.map((part) => part.stop()));
    },
  };
}
