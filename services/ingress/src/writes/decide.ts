import { actorOf, type Caller } from '@bloom/access';
import {
  aggregates,
  type Command,
  type Refusal,
  type RouteParams,
  shortageBehind,
} from '@bloom/contracts';
import { request, type ServiceContext, UndecidedError } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { Projection } from '../projection.ts';

export interface Write<Body> extends ServiceContext {
  projection: Projection;
  caller: Caller;
  /** The same on a retry, so whatever the write makes takes its id from this. */
  key: string;
  params: RouteParams;
  body: Body;
}

export const STATUS: Record<Refusal['code'], number> = {
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  invalid: 422,
};

/** For a route that no agent reaches. */
export function accountOf({ caller }: { caller: Caller }): string {
  if (caller.kind === 'person') return caller.id;
  throw new HttpProblem(403, 'Only a person can do this.');
}

/** Sends a project a command, and gives its position or throws its refusal. */
export async function decide(
  { log, caller, key, params }: Write<unknown>,
  command: Command,
  project = params.id,
): Promise<{ position: number }> {
  const envelope = { key, aggregate: aggregates.project(project), actor: actorOf(caller), command };
  const outcome = await request(log, envelope).catch((cause: unknown) => {
    if (shortageBehind(cause) && !(cause instanceof UndecidedError)) {
      throw new HttpProblem(507, 'This write was not stored.', { cause });
    }
    const remedy = 'It may yet take effect: send it again with the same Idempotency-Key.';
    throw new HttpProblem(503, `The orchestrator has not decided this write. ${remedy}`, { cause });
  });
  if ('position' in outcome) return outcome;
  if ('refusal' in outcome) {
    throw new HttpProblem(STATUS[outcome.refusal.code], outcome.refusal.message);
  }
  throw new HttpProblem(500, `Bloom kept this write as a dead letter: ${outcome.error}`);
}
