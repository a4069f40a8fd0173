import { type Envelope, readEnvelope } from '@bloom/contracts';
import type { JsMsg } from '@nats-io/jetstream';
import { unpack } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { consume } from '../consume.ts';
import { deadLetter, failJob } from '../dead-letters.ts';
import type { Aggregates } from '../log/aggregates.ts';
import { tracedDecision } from '../observing/decisions.ts';
import { PermanentError, permanently, persist } from '../persist.ts';
import { type Running, together } from '../service.ts';
import { PARTITIONS, subjects } from '../topology.ts';
import { decideForCaller, decideOnce } from './decide.ts';
import { type Outcome, REPLY_HEADER } from './send.ts';

export const partitionName = (partition: number) => `partition-${partition}`;

/** Decides every command in INBOX. One message in flight a partition keeps order with no leader. */
export async function runPartitions(log: EventLog, aggregates: Aggregates): Promise<Running> {
  async function decide(message: JsMsg, waited: boolean): Promise<Outcome> {
    let envelope: Envelope | undefined;
    try {
      const value = await unpack(log, message.data);
      const read = (envelope = permanently(() => readEnvelope(value)));
      return await tracedDecision(message, read, async () => {
        const folded = await aggregates.get(read.aggregate);
        const outcome = await (waited ? decideForCaller : decideOnce)(log, folded, read);
        void folded.snapshotIfDue();
        return outcome;
      });
    } catch (error) {
      if (!(error instanceof PermanentError)) throw error;
      await deadLetter(log, message, error);
      if (envelope?.command.type === 'ReportResult') {
        const { job, type } = envelope.command.data;
        await failJob(log, envelope, job, {
          kind: 'setup',
          message: `Bloom could not use the result of ${type}: ${error.message}`,
        });
      }
      return { error: error.message };
    }
  }

  async function handle(message: JsMsg, signal: AbortSignal): Promise<void> {
    const replyTo = message.headers?.get(REPLY_HEADER);
    const trying = { logger: log.logger, signal, doing: 'decide a command' };
    const outcome = await persist(trying, () => decide(message, Boolean(replyTo)));
    if (replyTo) log.nats.publish(replyTo, JSON.stringify(outcome));
    message.ack();
  }

  const partitions = Array.from({ length: PARTITIONS }, (_, partition) =>
    consume(log, {
      stream: 'INBOX',
      durable: partitionName(partition),
      subject: subjects.partition(partition),
      inFlight: 1,
      capacity: 100,
      handle,
    }),
  );
  return together(await Promise.all(partitions));
}
