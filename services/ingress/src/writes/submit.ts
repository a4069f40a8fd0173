import { actorOf } from '@bloom/access';
import { aggregates, type Command, type Envelope, shortageBehind } from '@bloom/contracts';
import { type EventLog, nextCommit, request, UndecidedError } from '@bloom/event-log';
import { HttpProblem, refusalProblem } from '@bloom/http';
import type { Write } from './write.ts';

/** Sends a project a command, as the caller. */
export const submit = (
  { log, caller, key, params }: Write<unknown>,
  command: Command,
  project = params.id,
) =>
  submitEnvelope(log, {
    key,
    aggregate: aggregates.project(project),
    actor: actorOf(caller),
    command,
  });

/** A write that changed nothing is given the position of an earlier one, whose events are not its own. */
export async function eventsCaused({ log, key, params }: Write<unknown>, position: number) {
  const commit = await nextCommit(log, aggregates.project(params.id), position - 1);
  return commit?.key === key ? commit.events : [];
}

/** For what a write stores before its command is sent. */
export function notStored(cause: unknown): never {
  throw new HttpProblem(shortageBehind(cause) ? 507 : 503, 'This write was not stored.', { cause });
}

/** Waits for the orchestrator's decision, and gives its position or throws its refusal. */
export async function submitEnvelope(
  log: EventLog,
  envelope: Envelope,
): Promise<{ position: number }> {
  const outcome = await request(log, envelope).catch((cause: unknown) => {
    if (shortageBehind(cause) && !(cause instanceof UndecidedError)) notStored(cause);
    const remedy = 'It may yet take effect: send it again with the same Idempotency-Key.';
    throw new HttpProblem(503, `The orchestrator has not decided this write. ${remedy}`, { cause });
  });
  if ('position' in outcome) return outcome;
  if ('refusal' in outcome) throw refusalProblem(outcome.refusal);
  throw new HttpProblem(500, `Bloom kept this write as a dead letter: ${outcome.error}`);
}
