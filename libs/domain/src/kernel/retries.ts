import type { Failure } from '@bloom/contracts';
import { later } from './time.ts';

// Bloom's only retry policy. A worker runs a job once and reports its failure; the rules then ask for
// a new job, which waits for the time given here.

/** How long to wait after each failure of the environment. After the last, a person is asked. */
const RETRY_AFTER_MS = [1000, 2000, 4000, 8000, 30_000, 60_000, 300_000, 900_000];
/** A provider that reports a limit this often in a row is not going to lift it. */
const MAX_LIMITS = 24;

/** The failures of one purpose since its last success. */
export interface Failures {
  failure: Failure;
  at: string;
  /** How many in a row were of this kind. */
  times: number;
}

/** Trying again is no use until a person has acted. A refused key holds its provider instead. */
export function isOutOfRetries({ failure, times }: Failures): boolean {
  if (failure.kind === 'environment') return times > RETRY_AFTER_MS.length;
  if (failure.kind === 'limit') return times > MAX_LIMITS;
  return failure.kind !== 'credential';
}

/** A provider's limit is waited out by a hold on all its jobs. GitHub's is waited out here. */
export function retryAt({ failure, at, times }: Failures, provider: string | undefined) {
  if (failure.kind === 'environment') return later(at, RETRY_AFTER_MS[times - 1] ?? 0);
  if (failure.kind === 'limit' && !provider) return failure.resetsAt ?? later(at, 60_000);
}

/** Whether the next try comes soon enough for someone who is waiting, as for a reply. */
export const isRetriedSoon = ({ failure, times }: Failures) =>
  failure.kind === 'environment' && (RETRY_AFTER_MS[times - 1] ?? Infinity) <= 10_000;
