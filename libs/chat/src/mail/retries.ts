import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@bloom/event-log';
import type { Logger } from 'pino';
import type { Trouble } from '../channel.ts';

const LONGEST_BACKOFF_MS = 60_000;
const GRACE_MS = 2000;

interface Trying {
  logger: Logger;
  signal: AbortSignal;
  doing: string;
  troubleOf: (error: unknown) => Trouble | undefined;
}

/** Once `signal` aborts, a call under way has a moment to finish, and is then left behind. */
function briefly<T>(call: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const giveUp = () => setTimeout(reject, GRACE_MS, signal.reason).unref();
    signal.addEventListener('abort', giveUp);
    void call.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}

/** Repeats a call to a chat service, as late as it asks, until it works or is refused for good. */
export async function withRetries<T>(
  { logger, signal, doing, troubleOf }: Trying,
  call: () => Promise<T>,
): Promise<T> {
  for (let failures = 1; ; failures++) {
    signal.throwIfAborted();
    const began = Date.now();
    try {
      return await briefly(call(), signal);
    } catch (error) {
      const trouble = troubleOf(error);
      if (signal.aborted || trouble?.kind === 'refused') throw error;
      // A connection that lasted was no failure: services close their sockets every few hours.
      if (Date.now() - began > LONGEST_BACKOFF_MS) failures = 1;
      // Only the message: a client's error holds its request, and so the token.
      if (!trouble && Number.isInteger(Math.log2(failures))) {
        logger.warn({ reason: messageOf(error), failures }, `Could not ${doing}; trying again`);
      }
      const ms = trouble?.ms ?? Math.min(250 * 2 ** failures, LONGEST_BACKOFF_MS);
      await delay(ms, undefined, { signal });
    }
  }
}
