import type { ConsumerInfo, StoredMsg } from '@nats-io/jetstream';
import { unpack } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { deadLetter, failJob } from '../dead-letters.ts';
import { nextMessage } from '../follow.ts';
import { send } from '../inbox/send.ts';
import { cancelJob, claimOf, isProbe } from '../jobs/claims.ts';
import { Sender } from '../jobs/worker.ts';
import { PermanentError } from '../persist.ts';
import { ANY_HOST } from '../topology.ts';
import { removeMessage } from '../trimming.ts';

/**
 * Rounds in a row without a worker asking for a subject's jobs. They are counted, and not timed, so
 * that a Bloom which was stopped or asleep takes none of its own hosts for gone.
 */
export const SILENT_ROUNDS = 12;

/** Clears the jobs and consumers that no worker comes for, which would hold trimming back for ever. */
export class StrandedJobs {
  #silent = new Map<string, number>();

  constructor(private readonly log: EventLog) {}

  /** One round. A job that is still wanted is given up if it was due before `dueBefore`. */
  async sweep(dueBefore: Date): Promise<void> {
    const { manager } = this.log;
    const before = this.#silent;
    // An outage of NATS, which throws below, starts every count afresh.
    this.#silent = new Map();
    const { state } = await manager.streams.info('JOBS', { subjects_filter: '>' });
    const readers = new Map<string, ConsumerInfo | undefined>(
      Object.keys(state.subjects ?? {}).map((subject) => [subject, undefined]),
    );
    for await (const consumer of manager.consumers.list('JOBS')) {
      const { durable_name: durable, filter_subject: subject } = consumer.config;
      if (durable && subject) readers.set(subject, consumer);
    }
    for (const [subject, consumer] of readers) {
      if (!consumer?.num_waiting) this.#silent.set(subject, (before.get(subject) ?? 0) + 1);
    }
    for (const [subject, rounds] of this.#silent) {
      if (rounds > SILENT_ROUNDS) await this.#clear(subject, readers.get(subject), dueBefore);
    }
  }

  async #clear(subject: string, consumer: ConsumerInfo | undefined, dueBefore: Date) {
    const { log } = this;
    const floor = consumer?.ack_floor.stream_seq ?? 0;
    let wanted = false;
    const next = (seq: number) => nextMessage(log, 'JOBS', subject, seq);
    for (let message = await next(0); message; message = await next(message.seq)) {
      // Acknowledged ones too: a host that does return reads all that its new consumer finds.
      const over = message.seq <= floor || (await settle(log, message, dueBefore));
      if (over) await removeMessage(log, 'JOBS', message.seq);
      else wanted = true;
    }
    if (wanted || !consumer || subject.endsWith(`.${ANY_HOST}`)) return;
    await log.manager.consumers.delete('JOBS', consumer.name);
    log.logger.info({ consumer: consumer.name }, 'Removed the consumer of a host that has gone');
  }
}

/** True once nobody waits for this job any more. */
async function settle(log: EventLog, message: StoredMsg, dueBefore: Date): Promise<boolean> {
  const value = await unpack(log, message.data).catch((error: unknown) => {
    if (!(error instanceof PermanentError)) throw error;
  });
  const job = Sender.safeParse(value).data;
  const actor = { kind: 'service', id: 'orchestrator' } as const;
  const claim = job && (await claimOf(log, job.id));
  if (claim?.state === 'cancelled') return true;
  if (claim?.state === 'running' && claim.until > Date.now()) return false;
  if (job && isProbe(job.id)) return cancelJob(log, job.id).then(() => true);
  // Its worker may have died between finishing and saying so.
  if (job && claim?.state === 'finished') {
    const { id, aggregate, causedBy } = job;
    await send(log, { key: `${id}:end`, aggregate, actor, causedBy, command: claim.report });
    return true;
  }
  if (message.time >= dueBefore) return false;

  const [, queue, host] = message.subject.split('.');
  const who = host === ANY_HOST ? `No worker of the ${queue} queue` : `No service of host ${host}`;
  const cause = `${who} has come for this job since ${message.time.toISOString()}.`;
  const { subject, seq, data } = message;
  await deadLetter(log, { subject, seq, data, info: { stream: 'JOBS' } }, new Error(cause));
  if (!job) return true;
  await failJob(log, { ...job, actor }, job.id, { kind: 'setup', message: cause });
  // A host that returns this moment must not begin what has been reported as failed.
  await cancelJob(log, job.id);
  return true;
}
