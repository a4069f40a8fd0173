import { type Failure, jobCatalogue, type JobMessage } from '@bloom/contracts';
import type { EventLog } from '../connection.ts';
import { HEARTBEAT_MS } from '../consume.ts';
import { messageOf, PermanentError, permanently } from '../persist.ts';
import { isProbe, type Lease, type Report } from './claims.ts';
import type { JobContext } from './context.ts';
import { type Disk, DiskFilledError, RoomWatch } from './room.ts';
import { weighSetback } from './setbacks.ts';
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
  maxAttempts: number;
  disk: Disk | undefined;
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

  const notice = new WaitNotice({ id: job.id, report: run.report }, tally);
  // It fails only as the service stops, and the job's end withdraws it too.
  const underWay = setTimeout(() => void notice.withdraw().catch(() => undefined), UNDER_WAY_MS);
  const room = run.disk && new RoomWatch(run.disk, job);

  try {
    if (tally.crashes >= MAX_CRASHES) {
      throw new PermanentError(
        `${job.type} was cut short ${tally.crashes} times: its worker died, or got no answer.`,
      );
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
      setbacks: tally.failures + tally.crashes,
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
    const setback = weighSetback(cause, tally, run.maxAttempts);
    await (cause instanceof NotYetError ? notice.raise(cause) : notice.withdraw());
    if (setback.kind === 'failure') return failed(setback.failure, setback.dead && error);
    if (setback.kind === 'retry') {
      logger.warn(
        { err: error, failures: tally.failures },
        'A job failed, and will be tried again',
      );
    } else if (Number.isInteger(Math.log2(tally.waits))) {
      logger.warn({ reason: messageOf(cause), waits: tally.waits }, 'A job waits');
    }
    return { kind: 'again', inMs: setback.inMs };
  } finally {
    clearTimeout(underWay);
    clearInterval(heartbeat);
  }
}
