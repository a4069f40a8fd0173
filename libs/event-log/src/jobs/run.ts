import { type Failure, jobCatalogue, type JobMessage } from '@bloom/contracts';
import type { EventLog } from '../connection.ts';
import { HEARTBEAT_MS } from '../consume.ts';
import { messageOf, PermanentError, permanently } from '../persist.ts';
import { isProbe, type Lease, type Report } from './claims.ts';
import type { JobContext } from './context.ts';
import { outcomeOf } from './errors.ts';
import { type Disk, DiskFilledError, RoomWatch } from './room.ts';
import { WaitNotice } from './wait-notice.ts';
import { NotYetError } from './waiting.ts';

/** A job that keeps taking its process down with it must not do so for ever. */
const MAX_CRASHES = 20;
/** A run that has lasted this long has got past what it waited for. */
const UNDER_WAY_MS = 10_000;

export type Ending =
  { kind: 'report'; report: Report; deadLetter?: unknown } | { kind: 'again'; inMs: number };

export interface Run {
  job: JobMessage;
  lease: Lease;
  abort: AbortController;
  deadLetterAt: number;
  disk: Disk | undefined;
  handler: (input: unknown, job: JobContext) => Promise<unknown>;
  report: JobContext['report'];
}

/** Runs a claimed job's handler once, keeping its lease alive, and says what should follow. */
export async function runClaimed(log: EventLog, run: Run): Promise<Ending> {
  const { job, lease, abort } = run;
  const { tally } = lease;
  const { retry = 0 } = job;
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

  const notice = new WaitNotice({ id: job.id, report: run.report }, tally);
  // It fails only as the service stops, and the job's end withdraws it too.
  const underWay = setTimeout(() => void notice.withdraw().catch(() => undefined), UNDER_WAY_MS);
  const room = run.disk && new RoomWatch(run.disk, job);

  try {
    if (tally.crashes >= MAX_CRASHES) {
      const message = `${job.type} was cut short ${tally.crashes} times: its worker died, or got no answer.`;
      await notice.withdraw();
      // A person is asked at once, since each retry would be cut short as often again.
      return failed({ kind: 'setup', message }, !isProbe(job.id) && new Error(message));
    }
    const schemas = jobCatalogue[job.type];
    const input = permanently(() => schemas.input.parse(job.input));
    await room?.begin(abort);
    signal.throwIfAborted();
    const { id, aggregate } = job;
    const context = {
      id,
      aggregate,
      // An event's id begins with its position. A probe has no event behind it.
      orderedAt: Number(/^(\d+)\./.exec(job.causedBy)?.[1] ?? 0),
      epoch: tally.epoch,
      retry,
      signal,
      logger,
      report: run.report,
    };
    const value = await run.handler(input, context);
    room?.end();
    signal.throwIfAborted();
    const result = permanently(() => schemas.result.parse(value));
    await notice.withdraw();
    const data = { job: id, type: job.type, result };
    return { kind: 'report', report: { type: 'ReportResult', data } };
  } catch (thrown) {
    room?.end();
    const filled = signal.reason instanceof DiskFilledError && signal.reason;
    if (signal.aborted && !filled) return { kind: 'again', inMs: 0 };
    const error = filled || thrown;
    if (isProbe(job.id)) {
      logger.warn({ reason: messageOf(error) }, 'A probe failed; the next tick looks again');
      return failed({ kind: 'environment', message: messageOf(error) });
    }
    clearTimeout(underWay);
    const cause = (await room?.obstacle()) ?? error;
    const outcome = outcomeOf(cause, tally);
    await (cause instanceof NotYetError ? notice.raise(cause) : notice.withdraw());
    if (outcome.kind === 'failure') {
      if (!outcome.unexpected) return failed(outcome.failure);
      logger.warn({ err: error, retry }, 'A job failed');
      // One letter for a run of failures, and none for an error that soon passes.
      const deadLetterAt = error instanceof PermanentError ? 1 : run.deadLetterAt;
      return failed(outcome.failure, retry + 1 === deadLetterAt && error);
    }
    if (outcome.kind === 'redeliver') {
      logger.warn(
        { err: error, crashes: tally.crashes },
        'A job got no answer, and will run again',
      );
    } else if (Number.isInteger(Math.log2(tally.waits))) {
      logger.warn({ reason: messageOf(cause), waits: tally.waits }, 'A job waits');
    }
    return { kind: 'again', inMs: outcome.inMs };
  } finally {
    clearTimeout(underWay);
    clearInterval(heartbeat);
  }
}
