import { jobCatalogue, type JobMessage } from '@bloom/contracts';
import { record, traced } from '@bloom/telemetry';
import type { JsMsg } from '@nats-io/jetstream';
import type { Ending } from '../jobs/run.ts';
import { secondsSince } from './decisions.ts';
import { originFor } from './headers.ts';

/** One run of a claimed job, up to its report. `run` says how it `ended` as soon as it knows. */
export function tracedJob(
  message: JsMsg,
  job: JobMessage,
  epoch: number,
  run: (ended: (ending: Ending) => void) => Promise<void>,
): Promise<void> {
  const { type, id, aggregate, notBefore } = job;
  const { queue } = jobCatalogue[type];
  const due = Math.max(message.time.getTime(), notBefore ? Date.parse(notBefore) : 0);
  if (epoch === 1) record('bloom.job.wait', secondsSince(due), { queue });

  const attributes = {
    'messaging.system': 'nats',
    'messaging.destination.name': 'JOBS',
    'messaging.message.id': id,
    'bloom.aggregate': aggregate,
    'bloom.job.queue': queue,
    'bloom.job.epoch': epoch,
  };
  const began = performance.now();
  return traced(
    `run ${type}`,
    { kind: 'consumer', from: originFor(aggregate), attributes },
    (span) =>
      run((ending) => {
        const report = ending.kind === 'report' ? ending.report : undefined;
        if (report?.type === 'ReportFailure') span.fail(report.data.failure.kind);
        const outcome = !report ? 'again' : report.type === 'ReportFailure' ? 'failed' : 'done';
        span.set({ 'bloom.job.outcome': outcome });
        record('bloom.job.duration', (performance.now() - began) / 1000, { queue, type, outcome });
      }),
  );
}
