import { randomInt } from 'node:crypto';
import { type ChatUser, token } from '@bloom/contracts';
import type { EventLog } from '@bloom/event-log';
import { z } from 'zod';
import { Records } from '../records.ts';
import { hashOf } from '../secrets.ts';
import { changeAccount, type Directory, findAccount, isAdmitted } from './accounts.ts';
import { Tickets } from './tickets.ts';

/** No two of these are easily taken for each other. */
const ALPHABET = 'ABCDEFGHJKMNPQRSTUVWXYZ23456789';
const CODE_LENGTH = 10;
const MAX_GUESSES = 5;

const codes = new Tickets('link-codes', z.string());
const guesses = new Records('link-guesses', z.int());
/** `code` is the hash of the one that made the link. */
const links = new Records('chat-links', z.object({ account: z.string(), code: z.string() }));

const keyOf = ({ channel, user }: ChatUser) => `${channel}.${token(user, 32)}`;

export type Redeemed = { account: string } | { refused: 'wrong' | 'too_many'; message: string };

export async function issueLinkCode(log: EventLog, account: string) {
  const letters = Array.from({ length: CODE_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]);
  const { ticket, expiresAt } = await codes.issue(log, account, letters.join(''));
  return { code: `${ticket.slice(0, 5)}-${ticket.slice(5)}`, expiresAt };
}

/** Ties the sender to the code's account, in place of any other. */
export async function redeemLinkCode(
  { log }: Directory,
  who: ChatUser,
  typed: string,
): Promise<Redeemed> {
  const key = keyOf(who);
  const code = typed.toUpperCase().replace(/[^A-Z0-9]/g, '');
  // A chat service may deliver one message twice.
  const link = await links.get(log, key);
  if (link?.code === hashOf(code)) return { account: link.account };

  // Counted first, so that guesses sent together gain nothing.
  const tries = await guesses.update(log, key, (n) => Math.min((n ?? 0) + 1, MAX_GUESSES + 1));
  if (tries > MAX_GUESSES) {
    return { refused: 'too_many', message: 'Too many wrong codes. Try again in an hour.' };
  }
  const account = await codes.redeem(log, code);
  if (account === null) {
    const message =
      'That code is wrong, used or over ten minutes old. `bloom link` makes a new one.';
    return { refused: 'wrong', message };
  }
  await changeAccount(log, account, ({ chatUsers }) => ({
    chatUsers: [...chatUsers.filter((other) => keyOf(other) !== key), who],
  }));
  await links.put(log, key, { account, code: hashOf(code) });
  // Only this try is given back, or one's own codes would buy guesses at other people's.
  await guesses.update(log, key, (n) => (n && n > 1 ? n - 1 : null));
  return { account };
}

export async function accountOfChatUser(directory: Directory, who: ChatUser) {
  const link = await links.get(directory.log, keyOf(who));
  return link && (await isAdmitted(directory, link.account)) ? link.account : null;
}

export async function chatUsersOf(log: EventLog, account: string): Promise<ChatUser[]> {
  const once = (await findAccount(log, account))?.chatUsers ?? [];
  const now = await Promise.all(once.map((who) => links.get(log, keyOf(who))));
  return once.filter((_, n) => now[n]?.account === account);
}

/** False where the user was not linked. */
export async function unlinkChatUser(log: EventLog, who: ChatUser): Promise<boolean> {
  const link = await links.take(log, keyOf(who));
  if (!link) return false;
  await changeAccount(log, link.account, ({ chatUsers }) => ({
    chatUsers: chatUsers.filter((other) => keyOf(other) !== keyOf(who)),
  }));
  return true;
}
