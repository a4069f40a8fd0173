import { randomBytes } from 'node:crypto';
import { token } from '@bloom/contracts';
import { type EventLog, isConflict } from '@bloom/event-log';
import { z } from 'zod';
import { type AgentGrant, Caller, OWNER } from './caller.ts';
import { hashOf, sameSecret } from './secrets.ts';

/** `bloom_<slot>_<secret>`. A slot holds one token, so that replacing it is a single write. */
const TOKEN = /^bloom_([0-9a-f]{20})_[0-9a-f]{64}$/;

const Stored = z.object({ hash: z.string(), name: z.string().optional(), caller: Caller });

const tokens = (log: EventLog) => log.bucket('tokens');
const slotOfJob = (job: string) => token(`job ${job}`);
const mint = (slot: string) => `bloom_${slot}_${randomBytes(32).toString('hex')}`;

async function readSlot(log: EventLog, slot: string) {
  const entry = await (await tokens(log)).get(slot);
  const stored = entry?.operation === 'PUT' ? Stored.parse(entry.json()) : null;
  return { stored, revision: entry?.revision ?? 0 };
}

/** Changes a job's slot unless a later run of the job holds it. */
async function unlessOvertaken(
  log: EventLog,
  slot: string,
  epoch: number,
  change: (revision: number) => Promise<unknown>,
): Promise<void> {
  for (;;) {
    const { stored, revision } = await readSlot(log, slot);
    if (stored?.caller.kind === 'agent' && stored.caller.epoch > epoch) return;
    try {
      await change(revision);
      return;
    } catch (error) {
      if (!isConflict(error)) throw error;
    }
  }
}

/** Only its hash is kept, so it cannot be shown again. It replaces an earlier token of this name. */
export async function issueOwnerToken(log: EventLog, name = 'local'): Promise<string> {
  const slot = token(`owner ${name}`);
  const issued = mint(slot);
  const stored = { hash: hashOf(issued), name, caller: OWNER };
  await (await tokens(log)).put(slot, JSON.stringify(stored));
  return issued;
}

/** Replaces the job's earlier token. A run that has been taken over gets one that opens nothing. */
export async function issueAgentToken(log: EventLog, grant: AgentGrant): Promise<string> {
  const bucket = await tokens(log);
  const slot = slotOfJob(grant.job);
  const issued = mint(slot);
  const stored = JSON.stringify({ hash: hashOf(issued), caller: { ...grant, kind: 'agent' } });
  await unlessOvertaken(log, slot, grant.epoch, (revision) =>
    bucket.put(slot, stored, { previousSeq: revision }),
  );
  return issued;
}

/** With `epoch`, a run that has been taken over leaves its successor's token alone. */
export async function revokeAgentToken(log: EventLog, job: string, epoch = Infinity) {
  const bucket = await tokens(log);
  const slot = slotOfJob(job);
  await unlessOvertaken(log, slot, epoch, (revision) =>
    bucket.delete(slot, { previousSeq: revision }),
  );
}

/** Null for any text that is not a token in force. Throws only if NATS is away. */
export async function authenticate(log: EventLog, presented: string): Promise<Caller | null> {
  const slot = TOKEN.exec(presented)?.[1];
  if (!slot) return null;
  const { stored } = await readSlot(log, slot);
  return stored && sameSecret(stored.hash, hashOf(presented)) ? stored.caller : null;
}
