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

const Stored = z.object({
  hash: z.string(),
  name: z.string().optional(),
  createdAt: z.string().optional(),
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

const viewOf = ({ name = '', createdAt = '', caller }: Stored): TokenView => ({
  name,
  readOnly: caller.kind === 'person' && caller.readOnly === true,
  createdAt,
});

export async function listApiTokens(log: EventLog, account: string): Promise<TokenView[]> {
  const held = await tokens.startingWith(log, slotsOf(account));
  return [...held.values()].map(viewOf);
}

export async function issueApiToken(
  log: EventLog,
  account: string,
  { name, readOnly }: Omit<TokenView, 'createdAt'>,
): Promise<TokenView & { token: string }> {
  if ((await listApiTokens(log, account)).length >= MAX_TOKENS) {
    throw new RefusalError('conflict', `An account may have ${MAX_TOKENS} tokens. Revoke one.`);
  }
  const slot = slotOfName(account, name);
  const issued = mint(slot);
  const caller = { kind: 'person', id: account, ...(readOnly && { readOnly }) } as const;
  const stored = { hash: hashOf(issued), name, createdAt: new Date().toISOString(), caller };
  await tokens.update(log, slot, (held) => {
    if (!held) return stored;
    throw new RefusalError(
      'conflict',
      `A token is named "${name}". Revoke it, or use another name.`,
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

/** Null for any text that is not a token in force. Throws only if NATS is away. */
export async function authenticate(log: EventLog, presented: string): Promise<Caller | null> {
  const slot = slotIn(presented);
  const stored = slot ? await tokens.get(log, slot) : null;
  return stored && sameSecret(stored.hash, hashOf(presented)) ? stored.caller : null;
}
