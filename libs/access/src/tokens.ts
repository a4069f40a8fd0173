import { RefusalError, token, type TokenView } from '@bloom/contracts';
import type { EventLog } from '@bloom/event-log';
import { z } from 'zod';
import { type AgentGrant, Caller, OWNER } from './caller.ts';
import { announceLoss } from './losses.ts';
import { Records } from './records.ts';
import { hashOf, newSecret, sameSecret } from './secrets.ts';

/** `bloom_<slot>_<secret>`. A slot holds one token, so that replacing it is a single write. */
const TOKEN = /^bloom_([0-9a-f]{20})_[0-9a-f]{64}$/;

const MAX_TOKENS = 100;
const DAY_MS = 24 * 60 * 60_000;
/** A busy script would otherwise cost a write with each request. */
const NOTE_USE_EVERY_MS = 60_000;

const Stored = z.object({
  hash: z.string(),
  name: z.string().optional(),
  createdAt: z.string().optional(),
  expiresAt: z.string().optional(),
  lastUsedAt: z.string().optional(),
  /** The hash of the request that made it, by which a repeat of that request is known. */
  request: z.string().optional(),
  caller: Caller,
});
type Stored = z.infer<typeof Stored>;

const tokens = new Records('tokens', Stored);
const slotOfJob = (job: string) => token(`job ${job}`);
const slotsOf = (account: string) => token(`account ${account}`, 12);
const slotOfName = (account: string, name: string) => slotsOf(account) + token(name.normalize(), 8);
export const mint = (slot: string) => `bloom_${slot}_${newSecret()}`;
export const slotIn = (presented: string) => TOKEN.exec(presented)?.[1];

/** Changes a job's slot unless a later run of the job holds it. */
const unlessOvertaken = (log: EventLog, job: string, epoch: number, next: Stored | null) =>
  tokens.update(log, slotOfJob(job), (held) =>
    held?.caller.kind === 'agent' && held.caller.epoch > epoch ? held : next,
  );

/** Only its hash is kept, so it cannot be shown again. It replaces an earlier token of this name. */
export async function issueOwnerToken(log: EventLog, name = 'local'): Promise<string> {
  const slot = token(`owner ${name}`);
  const issued = mint(slot);
  await tokens.put(log, slot, { hash: hashOf(issued), name, caller: OWNER });
  return issued;
}

/** Replaces the job's earlier token. A run that has been taken over gets one that opens nothing. */
export async function issueAgentToken(log: EventLog, grant: AgentGrant): Promise<string> {
  const issued = mint(slotOfJob(grant.job));
  const caller = { ...grant, kind: 'agent' } as const;
  await unlessOvertaken(log, grant.job, grant.epoch, { hash: hashOf(issued), caller });
  return issued;
}

/** With `epoch`, a run that has been taken over leaves its successor's token alone. */
export async function revokeAgentToken(log: EventLog, job: string, epoch = Infinity) {
  await unlessOvertaken(log, job, epoch, null);
}

const viewOf = ({
  name = '',
  createdAt = '',
  expiresAt,
  lastUsedAt,
  caller,
}: Stored): TokenView => ({
  name,
  readOnly: caller.kind === 'person' && caller.readOnly === true,
  createdAt,
  expiresAt: expiresAt ?? null,
  lastUsedAt: lastUsedAt ?? null,
});

export async function listApiTokens(log: EventLog, account: string): Promise<TokenView[]> {
  const held = await tokens.startingWith(log, slotsOf(account));
  return [...held.values()].map(viewOf);
}

interface Wanted {
  name: string;
  readOnly: boolean;
  expiresInDays?: number;
}

/**
 * `key` is the same when a request is sent again because its answer was lost. The first token cannot
 * be shown again, so the repeat makes another in its place, unless the first has been used.
 */
export async function issueApiToken(
  log: EventLog,
  account: string,
  { name, readOnly, expiresInDays }: Wanted,
  key?: string,
): Promise<TokenView & { token: string }> {
  const isFull = (await listApiTokens(log, account)).length >= MAX_TOKENS;
  const slot = slotOfName(account, name);
  const issued = mint(slot);
  const now = Date.now();
  const stored: Stored = {
    hash: hashOf(issued),
    name,
    createdAt: new Date(now).toISOString(),
    expiresAt: expiresInDays ? new Date(now + expiresInDays * DAY_MS).toISOString() : undefined,
    request: key ? hashOf(JSON.stringify([key, readOnly, expiresInDays])) : undefined,
    caller: { kind: 'person', id: account, ...(readOnly && { readOnly }) },
  };
  await tokens.update(log, slot, (held) => {
    const isRepeat = held?.request && held.request === stored.request && !held.lastUsedAt;
    if (isRepeat || (!held && !isFull)) return stored;
    throw new RefusalError(
      'conflict',
      held
        ? `A token is named "${name}". Revoke it, or use another name.`
        : `An account may have ${MAX_TOKENS} tokens. Revoke one.`,
    );
  });
  return { ...viewOf(stored), token: issued };
}

/** False where the account has no token of this name. */
export async function revokeApiToken(log: EventLog, account: string, name: string) {
  const revoked = await tokens.take(log, slotOfName(account, name));
  if (revoked) announceLoss(log);
  return revoked !== null;
}

/** It leaves alone a token that has been revoked or replaced since it was read. */
async function noteUse(log: EventLog, slot: string, { hash }: Stored, now: number) {
  const lastUsedAt = new Date(now).toISOString();
  await tokens.update(log, slot, (held) =>
    held?.hash === hash && isUseToNote(held, now) ? { ...held, lastUsedAt } : held,
  );
}

/** Only an account's API tokens have a `createdAt`, and only those are listed. */
const isUseToNote = ({ createdAt, lastUsedAt }: Stored, now: number) =>
  createdAt !== undefined && (!lastUsedAt || now - Date.parse(lastUsedAt) >= NOTE_USE_EVERY_MS);

/** Null for any text that is not a token in force. Throws only if NATS is away. */
export async function authenticate(
  log: EventLog,
  presented: string,
  now = Date.now(),
): Promise<Caller | null> {
  const slot = slotIn(presented);
  const stored = slot ? await tokens.get(log, slot) : null;
  if (!slot || !stored || !sameSecret(stored.hash, hashOf(presented))) return null;
  if (stored.expiresAt && Date.parse(stored.expiresAt) <= now) return null;
  // A full disk must not shut out whoever comes to clear it.
  if (isUseToNote(stored, now)) await noteUse(log, slot, stored, now).catch(() => undefined);
  return stored.caller;
}
