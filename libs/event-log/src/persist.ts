import { withNetworkAdvice } from '@bloom/network';
import { setTimeout as delay } from 'node:timers/promises';
import { NewerLogError, shortageBehind, SHORTAGES } from '@bloom/contracts';
import { JetStreamApiError } from '@nats-io/jetstream';
import {
  AuthorizationError,
  ClosedConnectionError,
  RequestError,
  TimeoutError,
} from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { z } from 'zod';

/** Trying again would give the same result. */
export class PermanentError extends Error {
  override readonly name = 'PermanentError';
}

/** Runs pure code, whose errors no retry can mend. */
export function permanently<T>(run: () => T): T {
  try {
    return run();
  } catch (cause) {
    if (cause instanceof NewerLogError) throw cause;
    const message = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw new PermanentError(message, { cause });
  }
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? withNetworkAdvice(error) : String(error);

/** As `messageOf`, but a full store says what to do, where the server says "insufficient resources". */
export const reasonFor = (error: unknown) =>
  shortageBehind(error) === 'store' ? SHORTAGES.store : messageOf(error);

/** The expected sequence or revision was not the last one: someone else wrote first. */
export const isConflict = (error: unknown) =>
  error instanceof JetStreamApiError && [10071, 10164].includes(error.code);

/** A request, to a peer or to JetStream, that got no answer. */
export const isSilence = (error: unknown): boolean =>
  error instanceof TimeoutError ||
  error instanceof RequestError ||
  (error instanceof Error && isSilence(error.cause));

export const backoffMs = (failures: number, firstMs: number, mostMs: number) =>
  Math.min(firstMs * 2 ** (failures - 1), mostMs);

const hopeless = [PermanentError, AuthorizationError, ClosedConnectionError];

/** Repeats an idempotent step through an outage, until it works or `signal` aborts. */
export async function persist<T>(
  { logger, signal, doing }: { logger: Logger; signal?: AbortSignal; doing: string },
  step: () => Promise<T>,
): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await step();
    } catch (error) {
      if (signal?.aborted || hopeless.some((kind) => error instanceof kind)) throw error;
      // At the 1st, 2nd, 4th, 8th… so that a long outage does not flood the log.
      if (Number.isInteger(Math.log2(failures))) {
        logger.warn({ reason: reasonFor(error), failures }, `Could not ${doing}; trying again`);
      }
      await delay(backoffMs(failures, 50, 2000), undefined, { signal });
    }
  }
}
