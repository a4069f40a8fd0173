import { setTimeout as sleep } from 'node:timers/promises';
import { limitFailure } from './failures.ts';
import type { GitHubOptions } from './types.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/**
 * Keeps requests inside GitHub's limits. Octokit's own throttle knows no hourly limit for writes,
 * and would hold a job for as long as an hour where Bloom wants to say what it waits for.
 */
export function createThrottle({
  writes = { perMinute: 80, perHour: 500 },
  patienceSeconds = 60,
  signal,
}: GitHubOptions) {
  const written: number[] = [];
  let pausedUntil = 0;

  const nextWrite = () =>
    Math.max(
      (written.at(-writes.perMinute) ?? -Infinity) + MINUTE,
      (written.at(-writes.perHour) ?? -Infinity) + HOUR,
    );

  return {
    /** GitHub may ban a client that goes on asking while it is limited. */
    pause(until: number) {
      pausedUntil = Math.max(pausedUntil, until);
    },

    /** Waits until a request may go, or fails as `limit` if that is too far off. */
    async admit(write: boolean) {
      for (;;) {
        const until = Math.max(pausedUntil, write ? nextWrite() : 0);
        const wait = until - Date.now();
        if (wait <= 0) break;
        if (wait > patienceSeconds * 1000) throw limitFailure(until);
        await sleep(wait, undefined, { signal });
      }
      if (write && written.push(Date.now()) > writes.perHour) written.shift();
    },
  };
}
