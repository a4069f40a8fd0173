import { Correlation, type NodeRun, splitAggregate } from '@bloom/contracts';
import { type EventLog, type JobContext, keysOf } from '@bloom/event-log';
import type { Model } from '@bloom/llm';

/** Keys are `<aggregate>.<call>`, by which a deleted project's are purged. */
const BUCKET = 'correlations';

export async function record(log: EventLog, aggregate: string, entry: Correlation): Promise<void> {
  await (await log.bucket(BUCKET)).put(`${aggregate}.${entry.call}`, JSON.stringify(entry));
}

/** Oldest first. */
export async function correlationsOf(log: EventLog, aggregate: string): Promise<Correlation[]> {
  const bucket = await log.bucket(BUCKET);
  const keys = await keysOf(log, BUCKET, `${aggregate}.>`);
  const entries = await Promise.all(keys.map((key) => bucket.get(key)));
  return entries
    .flatMap((entry) => (entry ? Correlation.parse(entry.json()) : []))
    .sort((a, b) => a.sentAt.localeCompare(b.sentAt));
}

export async function forget(log: EventLog, aggregate: string): Promise<void> {
  await log.manager.streams.purge(`KV_${BUCKET}`, { filter: `$KV.${BUCKET}.${aggregate}.>` });
}

/** Records each call before it is made, so that the gateway sees none that Bloom cannot place. */
export function correlated(
  log: EventLog,
  model: Model,
  { node, visit }: NodeRun,
  job: JobContext,
): Model {
  const project = splitAggregate(job.aggregate).id;
  let calls = 0;
  return {
    async ask(request, context) {
      const call = `${job.id}-${job.epoch}-${++calls}`;
      const entry = { call, project, node, visit, job: job.id, sentAt: new Date().toISOString() };
      await record(log, job.aggregate, { ...entry, status: 'sent', endedAt: null });
      let status: Correlation['status'] = 'answered';
      try {
        return await model.ask(request, { ...context, id: call });
      } catch (error) {
        status = job.signal.aborted ? 'abandoned' : 'failed';
        throw error;
      } finally {
        await record(log, job.aggregate, { ...entry, status, endedAt: new Date().toISOString() });
      }
    },
  };
}
