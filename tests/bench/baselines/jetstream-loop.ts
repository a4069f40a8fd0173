// Bloom's streams, partitions and claims, with no validation, no state and no rules.
import { Kvm } from '@nats-io/kv';
import { PARTITIONS, subjects } from '../../../libs/event-log/src/topology.ts';

/** Projects fall into partitions as unevenly as Bloom's do, and the fullest sets the pace. */
export const bareInbox = (project: string) => subjects.inbox(`project.${project}`);

function consumerOn({ streams, manager }) {
  return async (stream: string, name: string, subject: string, inFlight: number, handle) => {
    await manager.consumers.add(stream, {
      durable_name: name,
      filter_subject: subject,
      ack_policy: 'explicit',
      max_ack_pending: inFlight,
    });
    const consumer = await streams.consumers.get(stream, name);
    await consumer.consume({
      callback: (message) => void handle(message.json()).then(() => message.ack()),
    });
  };
}

export async function bareDecider(connection) {
  const [{ nats, streams }, consume] = [connection, consumerOn(connection)];
  const positions = new Map();
  for (let partition = 0; partition < PARTITIONS; partition++) {
    await consume('INBOX', `partition-${partition}`, `in.${partition}.>`, 1, async (step) => {
      const expect = { lastSubjectSequence: positions.get(step.project) ?? 0 };
      const { seq } = await streams.publish(`log.${step.project}`, JSON.stringify(step), {
        expect,
      });
      positions.set(step.project, seq);
    });
  }
  await consume('LOG', 'relay', 'log.>', 1000, async (step) => {
    if (step.left === 0) return nats.publish('finished');
    const msgID = `${step.project}-${step.left}`;
    await streams.publish('job.turn.any', JSON.stringify(step), { msgID });
  });
}

export async function bareWorker(connection) {
  const [{ nats, streams }, consume] = [connection, consumerOn(connection)];
  const claims = await new Kvm(nats).create('claims');
  await consume('JOBS', 'turn', 'job.turn.any', 1000, async ({ project, left }) => {
    const id = `${project}-${left}`;
    await claims.update(id, 'finished', await claims.create(id, 'running'));
    const result = JSON.stringify({ project, left: left - 1 });
    await streams.publish(bareInbox(project), result, { msgID: id });
  });
}
