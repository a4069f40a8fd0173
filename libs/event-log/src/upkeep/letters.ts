import type { DeadLetter } from '@bloom/contracts';
import type { StoredMsg } from '@nats-io/jetstream';
import { z } from 'zod';
import { blobBehind, getBlob } from '../blobs.ts';
import type { EventLog } from '../connection.ts';
import { LETTER_HEADERS } from '../dead-letters.ts';
import { nextMessage } from '../follow.ts';
import { removeObjectBefore } from '../object-records.ts';
import { PermanentError } from '../persist.ts';
import { subjects } from '../topology.ts';
import { removeMessage } from '../trimming.ts';

export interface Letter {
  about: DeadLetter;
  /** The message as it came, which may not be JSON. */
  text: string;
  /** Of a commit: where it is in LOG, and which of its events was at fault, if only one was. */
  position: number;
  event: number | undefined;
}

const KINDS: Record<string, DeadLetter['kind']> = { INBOX: 'command', JOBS: 'job', LOG: 'commit' };

const word = z.string().max(500).nullable().catch(null);
const Typed = z.object({ type: word, data: z.object({ job: word }).catch({ job: null }) });
/** Whatever can be made out, since being malformed may be why it is here. */
const Outline = z.object({
  id: word,
  type: word,
  aggregate: word,
  command: Typed.optional().catch(undefined),
  events: z.array(Typed).catch([]),
});

function outlineOf(text: string) {
  try {
    return Outline.parse(JSON.parse(text));
  } catch {
    return Outline.parse({});
  }
}

function objectBehind(bytes: Uint8Array): string | undefined {
  try {
    return blobBehind(bytes);
  } catch {
    return undefined;
  }
}

/** A pointer whose object has gone, as with its project, is all that there is to show. */
async function textOf(log: EventLog, bytes: Uint8Array): Promise<string> {
  const name = objectBehind(bytes);
  const whole =
    name &&
    (await getBlob(log, { name, size: 0 }).catch((error: unknown) => {
      if (!(error instanceof PermanentError)) throw error;
    }));
  return Buffer.from(whole || bytes).toString();
}

async function open(log: EventLog, stored: StoredMsg): Promise<Letter> {
  const { header } = stored;
  const text = await textOf(log, stored.data);
  const [, position, index] = header.get('Nats-Msg-Id').split('.');
  const event = index === undefined ? undefined : Number(index);
  const outline = outlineOf(text);
  const inner = outline.command ?? (event === undefined ? undefined : outline.events[event]);
  const kind = KINDS[stored.subject.slice(subjects.dead('').length)] ?? 'command';
  const about = {
    id: stored.seq,
    time: stored.time.toISOString(),
    kind,
    type: inner?.type ?? outline.type,
    aggregate: outline.aggregate,
    job: kind === 'job' ? outline.id : (inner?.data.job ?? null),
    subject: header.get(LETTER_HEADERS.subject),
    cause: decodeURIComponent(header.get(LETTER_HEADERS.cause)),
  };
  return { about, text, position: Number(position), event };
}

async function* storedAfter(log: EventLog, after: number): AsyncGenerator<StoredMsg> {
  const next = (seq: number) => nextMessage(log, 'DEAD', subjects.dead('>'), seq);
  for (let stored = await next(after); stored; stored = await next(stored.seq)) yield stored;
}

export async function readLetter(log: EventLog, id: number): Promise<Letter | null> {
  const stored = await log.manager.streams.getMessage('DEAD', { seq: id });
  return stored && open(log, stored);
}

/** Oldest first. */
export async function listLetters(log: EventLog, { after = 0, limit = 100 } = {}) {
  const items: DeadLetter[] = [];
  for await (const stored of storedAfter(log, after)) {
    if (items.length === limit) return { items, next: String(items.at(-1)?.id) };
    items.push((await open(log, stored)).about);
  }
  return { items, next: null };
}

/** Removes the object that was made to hold it too. One of its aggregate's own goes with that. */
export async function dropLetter(log: EventLog, id: number): Promise<void> {
  const stored = await log.manager.streams.getMessage('DEAD', { seq: id });
  if (!stored) return;
  // The server stamps its messages more finely than a `Date` does.
  const now = new Date(Date.now() + 1);
  await removeMessage(log, 'DEAD', id);
  const name = objectBehind(stored.data);
  if (!name?.startsWith('dead/')) return;
  for await (const other of storedAfter(log, 0)) if (objectBehind(other.data) === name) return;
  await removeObjectBefore(log, name, now);
}

export async function dropLettersBefore(log: EventLog, time: Date): Promise<void> {
  for await (const stored of storedAfter(log, 0)) {
    if (stored.time >= time) return;
    await dropLetter(log, stored.seq);
  }
}
