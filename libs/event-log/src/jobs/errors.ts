import { type Failure, JobFailure, shortageBehind, SHORTAGES } from '@bloom/contracts';
import { TimeoutError } from '@nats-io/transport-node';
import { backoffMs, isSilence, messageOf } from '../persist.ts';
import type { Tally } from './claims.ts';
import { NotYetError } from './waiting.ts';

const FIRST_DELAY_MS = 500;
const LONGEST_WAIT_MS = 10_000;

/** `unexpected` marks an error that no handler explained, which may be a bug. */
export type Outcome =
  | { kind: 'wait' | 'redeliver'; inMs: number }
  | { kind: 'failure'; failure: Failure; unexpected?: true };

/** What follows a run that threw. It counts waits and silences in `tally`. */
export function outcomeOf(error: unknown, tally: Tally): Outcome {
  const shortage = shortageBehind(error);
  if (error instanceof NotYetError || shortage === 'store') {
    return { kind: 'wait', inMs: backoffMs(++tally.waits, FIRST_DELAY_MS, LONGEST_WAIT_MS) };
  }
  // There is room again. Either the disk was full for a moment, or this job fills it each time.
  if (shortage) {
    const message = `${SHORTAGES.disk} ${messageOf(error).replace(SHORTAGES.disk, '')}`.trim();
    return { kind: 'failure', failure: { kind: 'environment', message } };
  }
  if (error instanceof JobFailure) return { kind: 'failure', failure: error.failure };
  // Most likely the other side died, so this counts as a worker's death does.
  if (isSilence(error)) {
    return { kind: 'redeliver', inMs: backoffMs(++tally.crashes, FIRST_DELAY_MS, LONGEST_WAIT_MS) };
  }
  const failure = { kind: 'environment', message: messageOf(error) } as const;
  return { kind: 'failure', failure, unexpected: true };
}

/** An error with the same outcome as `error`, which says only `message`, and has none of its causes. */
export function reworded(error: unknown, message: string): Error {
  if (error instanceof JobFailure) return new JobFailure({ ...error.failure, message });
  if (error instanceof NotYetError) {
    return new NotYetError(message, { needsPerson: error.needsPerson });
  }
  const shortage = shortageBehind(error);
  if (shortage) return new Error(message, { cause: new Error(SHORTAGES[shortage]) });
  return new Error(message, isSilence(error) ? { cause: new TimeoutError() } : {});
}
