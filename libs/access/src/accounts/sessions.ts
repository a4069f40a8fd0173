import { token } from '@bloom/contracts';
import { type EventLog, ttlOf } from '@bloom/event-log';
import { z } from 'zod';
import { announceLoss } from '../losses.ts';
import { Records } from '../records.ts';
import { hashOf, newSecret } from '../secrets.ts';

export const SESSION_MS = ttlOf('sessions');

/** `<account's token>.<secret>`, so that all the sessions of an account can be found. */
const SESSION = /^([0-9a-f]{20})\.[0-9a-f]{64}$/;

const sessions = new Records('sessions', z.object({ account: z.string() }));
const keyOf = (session: string) => `${SESSION.exec(session)?.[1] ?? 'none'}.${hashOf(session)}`;

/** Gives the cookie's value. Only its hash is kept. */
export async function startSession(log: EventLog, account: string): Promise<string> {
  const session = `${token(account)}.${newSecret()}`;
  await sessions.put(log, keyOf(session), { account });
  return session;
}

export async function accountOfSession(log: EventLog, session: string): Promise<string | null> {
  return (await sessions.get(log, keyOf(session)))?.account ?? null;
}

/** Only a page that can read Bloom's answers learns it, and it does not give the cookie away. */
export const csrfTokenOf = (session: string) => hashOf(`csrf ${session}`);

export async function endSession(log: EventLog, session: string): Promise<void> {
  if (await sessions.take(log, keyOf(session))) announceLoss(log);
}

export async function endEverySession(log: EventLog, account: string): Promise<void> {
  const held = await sessions.startingWith(log, `${token(account)}.`);
  for (const key of held.keys()) await sessions.take(log, key);
  announceLoss(log);
}
