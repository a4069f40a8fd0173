import { type Failure, jobCatalogue, JobFailure, type JobMessage } from '@bloom/contracts';
import type { EventLog } from '../connection.ts';
import { HEARTBEAT_MS } from '../consume.ts';
import { backoffMs, messageOf, PermanentError, permanently } from '../persist.ts';
import { isProbe, type Lease, type Report } from './claims.ts';
import type { JobContext } from './context.ts';

/** A job that keeps taking its process down with it must not do so for ever. */
const MAX_CRASHES = 20;

export type Ending =
  { kind: 'report'; report: Report; deadLetter?: unknown } | { kind: 'again'; inMs: number };

export interface Run {
  job: JobMessage;
  lease: Lease;
  abort: AbortController;
  maxAttempts: number;
  handler: (input: unknown, job: JobContext) => Promise<unknown>;
  report: JobContext['report'];
}

/** Runs a claimed job's handler once, keeping its lease alive, and says what should follow. */
export async function runClaimed(log: EventLog, run: Run): Promise<Ending> {
  const { job, lease, abort } = run;
  const { tally } = lease;
  const { signal } = abort;
  const logger = log.logger.child({ job: job.id, type: job.type, aggregate: job.aggregate });
  const failed = (failure: Failure, deadLetter?: unknown): Ending => ({
    kind: 'report',
    report: { type: 'ReportFailure', data: { job: job.id, failure } },
    deadLetter,
  });

  let renewing = false;
  const heartbeat = setInterval(() => {
    if (renewing || !log.connected) return;
    renewing = true;
    lease
      .renew()
      .then((held) => held || abort.abort(new Error('The job was cancelled or taken over')))
      // Work goes on through an outage; the next beat finds out whether the lease did.
      .catch((error: unknown) => logger.debug({ reason: messageOf(error) }, 'Missed a heartbeat'))
      .finally(() => (renewing = false));
  }, HEARTBEAT_MS);

  try {
    if (tally.crashes >= MAX_CRASHES) {
      throw new PermanentError(`Its worker died ${tally.crashes} times while running ${job.type}.`);
    }
    const schemas = jobCatalogue[job.type];
    const input = permanently(() => schemas.input.parse(job.input));
    signal.throwIfAborted();
    const { id, aggregate } = job;
    const context = { id, aggregate, epoch: tally.epoch, signal, logger, report: run.report };
    const value = await run.handler(input, context);
    signal.throwIfAborted();
    const result = permanently(() => schemas.result.parse(value));
    const data = { job: id, type: job.type, result };
    return { kind: 'report', report: { type: 'ReportResult', data } };
  } catch (error) {
    if (signal.aborted) return { kind: 'again', inMs: 0 };
    if (isProbe(job.id)) {
      logger.warn({ reason: messageOf(error) }, 'A probe failed; the next tick looks again');
      return failed({ kind: 'environment', message: messageOf(error) });
    }
    if (error instanceof JobFailure) return failed(error.failure);
    if (++tally.failures >= run.maxAttempts || error instanceof PermanentError) {
      return failed({ kind: 'environment', message: messageOf(error) }, error);
    }
    logger.warn({ err: error, failures: tally.failures }, 'A job failed, and will be tried again');
    return { kind: 'again', inMs: backoffMs(tally.failures, 500, 60_000) };
  } finally {
    clearInterval(heartbeat);
  }
}
