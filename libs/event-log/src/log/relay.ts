import { type Commit, type Effect, eventId, token } from '@bloom/contracts';
import type { JsMsg } from '@nats-io/jetstream';
import type { EventLog } from '../connection.ts';
import { consume } from '../consume.ts';
import { deadLetter, failJob } from '../dead-letters.ts';
import { send } from '../inbox/send.ts';
import { cancelJob } from '../jobs/claims.ts';
import { publishJob } from '../jobs/publish.ts';
import { PermanentError, permanently, persist } from '../persist.ts';
import type { Running } from '../service.ts';
import { subjects } from '../topology.ts';
import { inTurns } from '../turns.ts';
import type { Aggregates } from './aggregates.ts';
import { decodeCommit } from './commits.ts';

/** Publishes what LOG's events ask for. Every id comes from the event, so a repeat is harmless. */
export function runRelay(log: EventLog, aggregates: Aggregates): Promise<Running> {
  const inTurn = inTurns();

  async function relay(message: JsMsg): Promise<void> {
    const commit = await decodeCommit(log, message);
    const folded = await aggregates.get(commit.aggregate);
    await folded.catchUp(commit.position);
    for (const [index, event] of commit.events.entries()) {
      try {
        const effects = permanently(() => folded.decider.effects(folded.state, event));
        for (const effect of effects) await perform(log, commit, index, effect);
      } catch (error) {
        // The commit's other events are not at fault, and someone waits for their effects.
        if (!(error instanceof PermanentError)) throw error;
        await deadLetter(log, message, error);
        if (event.type !== 'JobRequested') continue;
        const actor = { kind: 'service', id: 'orchestrator' } as const;
        const from = { aggregate: commit.aggregate, actor, causedBy: eventId(commit, index) };
        await failJob(log, from, event.data.job, {
          kind: 'setup',
          message: `Bloom could not prepare ${event.data.type}: ${error.message}`,
        });
      }
    }
  }

  return consume(log, {
    stream: 'LOG',
    durable: 'relay',
    subject: subjects.log('>'),
    inFlight: 1000,
    capacity: 200,
    handle: (message, signal) =>
      inTurn(message.subject, async () => {
        try {
          const trying = { logger: log.logger, signal, doing: 'relay a commit' };
          await persist(trying, () => relay(message));
        } catch (error) {
          if (!(error instanceof PermanentError)) throw error;
          await deadLetter(log, message, error);
        }
        message.ack();
      }),
  });
}

function perform(log: EventLog, commit: Commit, index: number, effect: Effect): Promise<void> {
  const causedBy = eventId(commit, index);
  switch (effect.kind) {
    case 'cancel':
      return cancelJob(log, effect.job);
    case 'job': {
      const { aggregate } = commit;
      const id = effect.id ?? `${token(aggregate, 8)}-${commit.position}-${index}`;
      const { notBefore, order } = effect;
      return publishJob(log, { id, aggregate, causedBy, notBefore, ...order });
    }
    case 'command':
      return send(log, {
        key: `${causedBy}:${token(JSON.stringify(effect.command))}`,
        aggregate: effect.aggregate,
        actor: { kind: 'service', id: commit.aggregate },
        causedBy,
        command: effect.command,
      });
  }
}
