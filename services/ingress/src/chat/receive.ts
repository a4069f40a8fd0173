import {
  accountOfSender,
  Incoming,
  literal,
  type Mailbox,
  type OpenChannel,
  readCommand,
  type Receive,
} from '@bloom/chat';
import { aggregates } from '@bloom/contracts';
import { keyedLock } from '@bloom/event-log';
import { LRUCache } from 'lru-cache';
import type { Secrets } from '@bloom/sandbox';
import { z } from 'zod';
import { knownSecrets, withoutPastedSecrets } from '../writes/pasted-secrets.ts';
import type { ChatServices } from './context.ts';

const ACTS_A_MINUTE = { known: 120, stranger: 5 };

export const Stored = Incoming.extend({ channel: z.string(), hadSecret: z.boolean().optional() });
export type Stored = z.infer<typeof Stored>;

/** A message that holds a secret is not stored, even in the mailbox. */
function withoutSecrets({ act }: Incoming, known: Secrets): Pick<Stored, 'act' | 'hadSecret'> {
  if (act.kind !== 'text') return { act };
  const text = withoutPastedSecrets(act.text, known);
  return { act: { ...act, text }, hadSecret: text !== act.text };
}

const howToLink = ({ prefix }: OpenChannel, user: string) =>
  `Bloom does not know you (id ${user}). Get a code with "bloom link", and send: ${prefix}link CODE`;

/** Checks and stores an incoming message. From a stranger, it stores only an attempt to link. */
export function receiver(
  services: ChatServices,
  channel: OpenChannel,
  mailbox: Mailbox<Stored>,
): Receive {
  const counts = new LRUCache<string, number>({ max: 10_000, ttl: 60_000, noUpdateTTL: true });
  const withLock = keyedLock();

  async function receive(incoming: Incoming): Promise<string | undefined> {
    const { id, act, user, isPrivate } = incoming;
    const address = { channel: channel.name, id: incoming.chat };
    const stored = () => ({
      ...incoming,
      ...withoutSecrets(incoming, knownSecrets(services)),
      channel: channel.name,
    });
    const store = () => mailbox.put(aggregates.chat(address), id, stored());
    /** A private chat is told once in each period, however much is sent. */
    async function turnAway(text: string, periodMs: number): Promise<string | undefined> {
      if (!isPrivate || act.kind === 'press') return text;
      const once = `turned away ${periodMs} ${Math.floor(Date.now() / periodMs)}`;
      await services.outbox.post(address, once, { text: literal(text) });
      return text;
    }

    if (act.kind === 'move') return store().then(() => undefined);
    const known = (await accountOfSender(services, channel, user)) !== null;
    const command = act.kind === 'text' ? readCommand(act.text) : undefined;
    const isLinking = command?.name === 'link' && command.rest !== '';
    if (!known && !isLinking) return turnAway(howToLink(channel, user), 3600_000);

    const count = (counts.get(user) ?? 0) + 1;
    const most = ACTS_A_MINUTE[known ? 'known' : 'stranger'];
    counts.set(user, count);
    if (count > most) {
      return turnAway(
        `Bloom takes ${most} messages a minute from you. Send it again soon.`,
        60_000,
      );
    }
    await store();
  }

  // Sockets hand over a chat's messages without waiting, and they must be stored in order.
  return (incoming) => withLock(incoming.chat, () => receive(incoming));
}
