import { jobCatalogue, type JobMessage } from '@bloom/contracts';
import { pack } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { originHeaders } from '../observing/headers.ts';
import { ANY_HOST, subjects } from '../topology.ts';

/** Gives its sequence in JOBS. */
export async function storeJob(log: EventLog, job: JobMessage): Promise<number> {
  const subject = subjects.jobs(jobCatalogue[job.type].queue, job.host ?? ANY_HOST);
  const payload = await pack(log, job.aggregate, job);
  return (await log.streams.publish(subject, payload, { msgID: job.id, headers: originHeaders() }))
    .seq;
}

export async function publishJob(log: EventLog, job: JobMessage): Promise<void> {
  await storeJob(log, job);
}
