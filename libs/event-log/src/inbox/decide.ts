import { asStored, type Envelope, token } from '@bloom/contracts';
import type { EventLog } from '../connection.ts';
import type { Folded } from '../log/aggregates.ts';
import { append } from '../log/commits.ts';
import { countSpending } from '../observing/decisions.ts';
import { permanently } from '../persist.ts';
import { Outcome } from './send.ts';

/** Decides a command against the latest state, and appends its events. A repeat gets the first position. */
export async function decideOnce(
  log: EventLog,
  folded: Folded,
  { command, ...envelope }: Envelope,
): Promise<Outcome> {
  for (;;) {
    // Deleting a project forgets its keys, and this cache may not have seen the deletion.
    if (folded.handled.has(envelope.key)) await folded.catchUp();
    const handled = folded.handled.get(envelope.key);
    if (handled) return { position: handled.position };

    const { state, position } = folded;
    const now = new Date().toISOString();
    const input = { command, actor: envelope.actor, now };
    let after: unknown;
    const events = permanently(() => folded.decider.decide(state, input, (kept) => (after = kept)));

    if (Array.isArray(events) && events.length > 0) {
      const stored = after === undefined ? permanently(() => events.map(asStored)) : events;
      const commit = await append(log, { ...envelope, time: now, events: stored }, position);
      if (commit) {
        countSpending(commit.events);
        folded.apply(commit, after);
        return { position: commit.position };
      }
      await folded.catchUp();
      if (folded.position === position) {
        folded.discarded = true;
        throw new Error(`LOG no longer holds position ${position} of ${envelope.aggregate}`);
      }
    } else {
      // A refusal appends nothing, so it would not reveal a stale cache. Read the log before refusing.
      await folded.catchUp();
      if (folded.position === position) {
        return Array.isArray(events) ? { position } : { refusal: events };
      }
    }
  }
}

/**
 * As `decideOnce`, for a caller who waits. An outcome that left nothing in LOG is kept in KV, since
 * a retry would otherwise be decided against a later state.
 */
export async function decideForCaller(
  log: EventLog,
  folded: Folded,
  envelope: Envelope,
): Promise<Outcome> {
  const outcomes = await log.bucket('outcomes');
  const name = `${envelope.aggregate}.${token(envelope.key, 32)}`;
  const earlier = await outcomes.get(name);
  if (earlier?.operation === 'PUT') return Outcome.parse(earlier.json());

  const outcome = await decideOnce(log, folded, envelope);
  if (!folded.handled.has(envelope.key)) await outcomes.put(name, JSON.stringify(outcome));
  return outcome;
}
