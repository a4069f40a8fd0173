import { type Failure, JobFailure, shortageBehind, SHORTAGES } from '@bloom/contracts';
import { TimeoutError } from '@nats-io/transport-node';
import { backoffMs, isSilence, messageOf, PermanentError } from '../persist.ts';
import type { Tally } from './claims.ts';
import { NotYetError } from './waiting.ts';

const FIRST_DELAY_MS = 500;
const LONGEST_WAIT_MS = 10_000;
const LONGEST_RETRY_MS = 60_000;

export type Setback =
  { kind: 'wait' | 'retry'; inMs: number } | { kind: 'failure'; failure: Failure; dead?: true };

const retry = (failures: number): Setback => ({
  kind: 'retry',
  inMs: backoffMs(failures, FIRST_DELAY_MS, LONGEST_RETRY_MS),
});

/** What follows a run that threw. It counts the run in `tally`, under whose fault it was. */
export function weighSetback(error: unknown, tally: Tally, maxAttempts: number): Setback {
  const shortage = shortageBehind(error);
  if (error instanceof NotYetError || shortage === 'store') {
    return { kind: 'wait', inMs: backoffMs(++tally.waits, FIRST_DELAY_MS, LONGEST_WAIT_MS) };
  }
  // There is room again. Either the disk was full for a moment, or this job fills it each time.
  if (shortage && ++tally.shortages < maxAttempts) return retry(tally.shortages);
  if (error instanceof JobFailure) return { kind: 'failure', failure: error.failure };

  const failure = { kind: 'environment', message: messageOf(error) } as const;
  if (error instanceof PermanentError) return { kind: 'failure', failure, dead: true };
  if (shortage) {
    const said = failure.message.replace(SHORTAGES.disk, '');
    return {
      kind: 'failure',
      failure: { ...failure, message: `${SHORTAGES.disk} ${said}`.trim() },
    };
  }
  // Most likely the other side died. It may also hang each time, so this has a cap of its own.
  if (isSilence(error)) {
    return { kind: 'retry', inMs: backoffMs(++tally.crashes, FIRST_DELAY_MS, LONGEST_WAIT_MS) };
  }
  if (++tally.failures >= maxAttempts) return { kind: 'failure', failure, dead: true };
  return retry(tally.failures);
}

/** An error that is weighed as `error` would be, but says only `message`, and has none of its causes. */
export function reworded(error: unknown, message: string): Error {
  if (error instanceof JobFailure) return new JobFailure({ ...error.failure, message });
  if (error instanceof NotYetError) {
    return new NotYetError(message, { needsPerson: error.needsPerson });
  }
  const shortage = shortageBehind(error);
  if (shortage) return new Error(message, { cause: new Error(SHORTAGES[shortage]) });
  return new Error(message, isSilence(error) ? { cause: new TimeoutError() } : {});
}
