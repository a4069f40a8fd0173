import { type Commit, type Effect, eventId, token } from '@bloom/contracts';
import type { JsMsg } from '@nats-io/jetstream';
import { callForProbes, setClock } from '../clock/entries.ts';
import type { EventLog } from '../connection.ts';
import { consume } from '../consume.ts';
import { deadLetter, failJob } from '../dead-letters.ts';
import { send } from '../inbox/send.ts';
import { cancelJob } from '../jobs/claims.ts';
import { publishJob } from '../jobs/publish.ts';
import { noteThreads, tracedEffect } from '../observing/effects.ts';
import { backoffMs, PermanentError, permanently, persist } from '../persist.ts';
import type { Running } from '../service.ts';
import { keyedLock } from '../locks.ts';
import type { Aggregates } from './aggregates.ts';
import { decodeCommit } from './commits.ts';
import { hasUnrelayed, purge, type Tombstone } from './purge.ts';
import { RELAY } from './relayed.ts';

/** About 20 seconds: time for a dead replica's commits to be relayed by another. */
const PURGE_DEFERRALS = 15;

/** A commit, and what its effects need to know of it. */
interface Cause {
  message: Tombstone;
  commit: Commit;
  index: number;
  /** Of the state that gave the effect. */
  position: number;
  intervalMs: number;
}

/** Publishes what LOG's events ask for. Every id comes from the event, so a repeat is harmless. */
export function runRelay(
  log: EventLog,
  aggregates: Aggregates,
  intervalMs: number,
): Promise<Running> {
  const withLock = keyedLock();

  /** False where the commit must come again. */
  async function relay(message: JsMsg): Promise<boolean> {
    const commit = await decodeCommit(log, message);
    if (!commit) return true;
    let finished = true;
    const folded = await aggregates.get(commit.aggregate);
    await folded.catchUp(commit.position);
    for (const [index, event] of commit.events.entries()) {
      try {
        const effects = permanently(() => folded.decider.effects(folded.state, event));
        const cause = { message, commit, index, position: folded.position, intervalMs };
        await noteThreads(log, commit.aggregate, event);
        for (const effect of effects) {
          if (effect.kind === 'purge' && (await mustWait(log, message))) finished = false;
          else
            await tracedEffect(log, commit.aggregate, event, effect, () =>
              perform(log, cause, effect),
            );
        }
      } catch (error) {
        // The commit's other events are not at fault, and someone waits for their effects.
        if (!(error instanceof PermanentError)) throw error;
        await deadLetter(log, message, error, index);
        if (event.type !== 'JobRequested') continue;
        const actor = { kind: 'service', id: 'orchestrator' } as const;
        const from = { aggregate: commit.aggregate, actor, causedBy: eventId(commit, index) };
        await failJob(log, from, event.data.job, {
          kind: 'setup',
          message: `Bloom could not prepare ${event.data.type}: ${error.message}`,
        });
      }
    }
    return finished;
  }

  return consume(log, {
    ...RELAY,
    capacity: 200,
    handle: (message, signal) =>
      withLock(message.subject, async () => {
        try {
          const trying = { logger: log.logger, signal, doing: 'relay a commit' };
          if (!(await persist(trying, () => relay(message)))) {
            return message.nak(backoffMs(message.info.deliveryCount, 50, 2000));
          }
        } catch (error) {
          if (!(error instanceof PermanentError)) throw error;
          await deadLetter(log, message, error);
        }
        message.ack();
      }),
  });
}

/** Relays a dead letter's commit, or `only` one of its events. Gives how many effects that had. */
export async function relayAgain(
  log: EventLog,
  aggregates: Aggregates,
  { commit, only, intervalMs }: { commit: Commit; only: number | undefined; intervalMs: number },
): Promise<number> {
  const message = await log.manager.streams.getMessage('LOG', { seq: commit.position });
  if (!message) return 0;
  const folded = await aggregates.get(commit.aggregate);
  await folded.catchUp();
  let performed = 0;
  for (const [index, event] of commit.events.entries()) {
    if ((only ?? index) !== index) continue;
    const cause = { message, commit, index, position: folded.position, intervalMs };
    const effects = permanently(() => folded.decider.effects(folded.state, event));
    for (const effect of effects) await perform(log, cause, effect);
    performed += effects.length;
  }
  return performed;
}

/** A commit that is purged before it is relayed loses its effects, such as a charge to an account. */
const mustWait = async (log: EventLog, tombstone: JsMsg) =>
  tombstone.info.deliveryCount <= PURGE_DEFERRALS && hasUnrelayed(log, tombstone);

function perform(log: EventLog, cause: Cause, effect: Effect): Promise<void> {
  const { commit, index, position } = cause;
  const causedBy = eventId(commit, index);
  switch (effect.kind) {
    case 'cancel':
      return cancelJob(log, effect.job);
    case 'probe':
      return callForProbes(log, effect.aggregate);
    case 'clock': {
      const firstTick = effect.running ? Date.now() + cause.intervalMs : null;
      return setClock(log, commit.aggregate, { position, firstTick });
    }
    case 'purge':
      return purge(log, commit.aggregate, cause.message);
    case 'job': {
      const { aggregate } = commit;
      const { id, notBefore, retry, order } = effect;
      return publishJob(log, { id, aggregate, causedBy, notBefore, retry, ...order });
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
