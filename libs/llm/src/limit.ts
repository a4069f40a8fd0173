import type { Failure } from '@bloom/contracts';

/** Long enough for a per-minute rate to refill. A refused call costs nothing, so guess short. */
const UNSTATED_WAIT_MS = 60_000;

/** `resetMs` is since the epoch. One that is missing, unreadable or past becomes a short wait. */
export function limitFailure(message: string, resetMs: number | undefined, now: number): Failure {
  const stated = new Date(resetMs ?? NaN);
  const reset = stated.getTime() > now ? stated : new Date(now + UNSTATED_WAIT_MS);
  return { kind: 'limit', message, resetsAt: reset.toISOString() };
}

/** The API reports a workspace's spending limit as a bad request, with the reset in its words. */
export function spendingLimitReset(text: string): number | undefined {
  const [, day, time] = /regain access on (\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/.exec(text) ?? [];
  return day && time ? Date.parse(`${day}T${time}Z`) : undefined;
}

/** The header holds either seconds or a date. */
export function retryAfter(value: string | null | undefined, now: number): number | undefined {
  if (!value) return undefined;
  return /^[\d.]+$/.test(value) ? now + Math.max(Number(value), 1) * 1000 : Date.parse(value);
}
