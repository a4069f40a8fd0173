import { jobCatalogue, type JobMessage } from '@bloom/contracts';
import { pack } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { ANY_HOST, subjects } from '../topology.ts';

export async function publishJob(log: EventLog, job: JobMessage): Promise<void> {
  const subject = subjects.jobs(jobCatalogue[job.type].queue, job.host ?? ANY_HOST);
  await log.streams.publish(subject, await pack(log, job.aggregate, job), { msgID: job.id });
}
