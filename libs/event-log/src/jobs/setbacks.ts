import { type Failure, JobFailure, shortageBehind, SHORTAGES } from '@bloom/contracts';
import { backoffMs, isSilence, messageOf, PermanentError } from '../persist.ts';
import type { Tally } from './claims.ts';
import { NotYetError } from './waiting.ts';

const FIRST_DELAY_MS = 500;
const LONGEST_WAIT_MS = 10_000;
const LONGEST_RETRY_MS = 60_000;

export type Setback =
  { kind: 'wait' | 'retry'; inMs: number } | { kind: 'failure'; failure: Failure; dead?: true };

/** What follows a run that threw. It counts the run in `tally`, under whose fault it was. */
export function weighSetback(error: unknown, tally: Tally, maxAttempts: number): Setback {
  const shortage = shortageBehind(error);
  if (error instanceof NotYetError || shortage === 'store') {
    return { kind: 'wait', inMs: backoffMs(++tally.waits, FIRST_DELAY_MS, LONGEST_WAIT_MS) };
  }
  if (error instanceof JobFailure) return { kind: 'failure', failure: error.failure };

  const failure = { kind: 'environment', message: messageOf(error) } as const;
  if (error instanceof PermanentError) return { kind: 'failure', failure, dead: true };
  // The job itself is larger than the room there is, so waiting for the reserve would not end.
  if (shortage) {
    const message = `${SHORTAGES.disk} ${failure.message}`;
    return { kind: 'failure', failure: { ...failure, message } };
  }
  // Most likely the other side died. It may also hang each time, so this has a cap of its own.
  if (isSilence(error)) {
    return { kind: 'retry', inMs: backoffMs(++tally.crashes, FIRST_DELAY_MS, LONGEST_WAIT_MS) };
  }
  if (++tally.failures >= maxAttempts) return { kind: 'failure', failure, dead: true };
  return { kind: 'retry', inMs: backoffMs(tally.failures, FIRST_DELAY_MS, LONGEST_RETRY_MS) };
}
