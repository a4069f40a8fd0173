import { randomUUID } from 'node:crypto';
import type { Caller } from '@bloom/access';
import { type RouteName, token } from '@bloom/contracts';
import { type EventLog, isConflict } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { FastifyRequest } from 'fastify';

/** True unless the key was first sent with another body. */
async function isFirstUseOrRetry(log: EventLog, key: string, body: unknown): Promise<boolean> {
  const bodies = await log.bucket('idempotency');
  const fingerprint = token(JSON.stringify(body ?? null), 32);
  try {
    await bodies.create(key, fingerprint);
    return true;
  } catch (error) {
    if (!isConflict(error)) throw error;
    return (await bodies.get(key))?.string() === fingerprint;
  }
}

/**
 * The key of a write's command. An `Idempotency-Key` counts for one caller and one URL. Reused
 * with another body it is refused, since that write would be acknowledged and never made.
 */
export async function keyFor(
  log: EventLog,
  caller: Caller,
  route: RouteName,
  { headers, params, body }: FastifyRequest,
): Promise<string> {
  const given = headers['idempotency-key'];
  if (given === undefined) return `http-${randomUUID()}`;
  const who = [caller.kind, caller.kind === 'agent' ? caller.job : caller.id];
  const key = `http-${token(JSON.stringify([who, route, params, given]), 32)}`;
  const fits = await isFirstUseOrRetry(log, key, body).catch((cause: unknown) => {
    throw new HttpProblem(503, 'The write could not be stored. Send it again.', { cause });
  });
  if (fits) return key;
  throw new HttpProblem(422, 'This Idempotency-Key was sent with another body. Use a new key.');
}
