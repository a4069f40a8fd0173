import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { BUCKETS, type EventLog, isConflict, messageOf, type Running } from '@bloom/event-log';

const RENEW_MS = 1000;
/** Short of the lease's life, so that a holder who cannot renew it stops before another begins. */
const UNRENEWED_MS = (BUCKETS['chat-leases'].ttlMs ?? 0) - RENEW_MS;

export const pause = (ms: number, signal: AbortSignal) =>
  delay(ms, undefined, { signal }).catch(() => undefined);

export const aborted = (signal: AbortSignal) =>
  new Promise<void>((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener('abort', () => resolve(), { once: true });
  });

/**
 * Runs `work` in one process at a time, among all that ask under this name. Its signal aborts when
 * the lease is lost or the service stops. A killed holder's lease lapses in seconds.
 */
export function whileLeading(
  log: EventLog,
  name: string,
  work: (signal: AbortSignal) => Promise<unknown>,
): Running {
  const stopping = new AbortController();

  async function term(): Promise<void> {
    const leases = await log.bucket('chat-leases');
    let revision = await leases.create(name, '');
    const over = new AbortController();
    const signal = AbortSignal.any([stopping.signal, over.signal]);
    setMaxListeners(0, signal);
    const lapsing = setTimeout(() => over.abort(), UNRENEWED_MS);
    const renewing = (async () => {
      while (!over.signal.aborted) {
        revision = await leases.update(name, '', revision);
        lapsing.refresh();
        await pause(RENEW_MS, over.signal);
      }
    })();
    const working = work(signal);
    await Promise.allSettled([renewing, working].map((part) => part.finally(() => over.abort())));
    clearTimeout(lapsing);
    await leases.delete(name, { previousSeq: revision });
    await working;
  }

  const running = (async () => {
    while (!stopping.signal.aborted) {
      await term().catch((error: unknown) => {
        if (isConflict(error) || stopping.signal.aborted) return;
        log.logger.warn({ reason: messageOf(error) }, `The ${name} stopped; starting it again`);
      });
      await pause(RENEW_MS, stopping.signal);
    }
  })();

  return {
    async stop() {
      stopping.abort();
      await running;
    },
  };
}
