import { redeemLinkCode } from '@bloom/access';
import {
  accountOfSender,
  isCommand,
  keyPrefix,
  literal,
  type OpenChannel,
  pause,
  readCommand,
  type Receipt,
  Receipts,
} from '@bloom/chat';
import { aggregates, RefusalError, token } from '@bloom/contracts';
import { persist, send } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { ZodError } from 'zod';
import { roleIn } from '../access/membership.ts';
import { PASTED_SECRET } from '../writes/pasted-secrets.ts';
import { commands } from './commands.ts';
import type { Stored } from './receive.ts';
import { press, talk } from './talk.ts';
import {
  type ChatServices,
  Objection,
  type Reply,
  tellChat,
  type ChatContext,
  typed,
} from './context.ts';

type Said = Extract<Stored['act'], { kind: 'text' }> & Pick<Stored, 'hadSecret'>;

/** How long a reply may be ahead of the record of the message that it answers. */
const RECEIPT_LOOKS = 10;
const RECEIPT_LOOK_MS = 200;

/** An outage and a full store are waited out, as the message is acknowledged already. */
const PASSING = new Set([503, 507]);

async function parentOf(receipts: Receipts, { parent }: Said, signal: AbortSignal) {
  if (!parent) return;
  for (let looks = 1; ; looks++) {
    const receipt = await receipts.get('message', parent.message);
    if (receipt || !parent.isBlooms || looks === RECEIPT_LOOKS) return receipt;
    await pause(RECEIPT_LOOK_MS, signal);
  }
}

/** In a group, people also talk among themselves. */
async function isForBloom(
  context: ChatContext,
  said: Said,
  parent?: Receipt<'message'>,
): Promise<boolean> {
  const { chat, isPrivate, account } = context;
  if (isPrivate || said.addressed || parent || said.parent?.isBlooms) return true;
  const command = readCommand(said.text);
  if (command) return isCommand(command.name);
  if (!chat.bound || !chat.active || said.parent || !said.text.trim()) return false;
  const role = await roleIn(context, account, chat.active);
  return role === 'owner' || role === 'member';
}

async function open(context: ChatContext): Promise<ChatContext> {
  const { chat, address, isPrivate, user, states } = context;
  if (chat.address) return context;
  await tellChat(context, { type: 'OpenChat', data: { address, user: isPrivate ? user : null } });
  return { ...context, chat: await states.chat(address) };
}

async function actOnText(
  context: ChatContext,
  said: Said,
  signal: AbortSignal,
): Promise<Reply | void> {
  const parent = await parentOf(new Receipts(context.log, context.address), said, signal);
  if (!(await isForBloom(context, said, parent))) return;
  if (said.hadSecret) throw new Objection(`${PASTED_SECRET} Delete your message.`);
  const opened = { ...(await open(context)), repliedTo: parent };
  const command = readCommand(said.text);
  if (command && isCommand(command.name)) return commands[command.name](opened, command.rest);
  if (command) {
    throw new Objection(`There is no such command. ${typed(context, 'help')} lists them.`);
  }
  if (said.parent?.isBlooms && !parent) {
    throw new Objection('Bloom no longer knows which project that was. Answer a newer message.');
  }
  return talk(opened, said.text);
}

function explain(error: unknown): Reply {
  if (error instanceof Objection) return { text: error.message };
  if (error instanceof RefusalError) return { text: literal(error.message) };
  if (error instanceof HttpProblem && !PASSING.has(error.status)) {
    return { text: literal(error.message) };
  }
  // A fault in the code would otherwise be tried for ever, and hold up the chat.
  if (error instanceof TypeError || error instanceof RangeError || error instanceof ZodError) {
    return { text: `Bloom failed: ${literal(error.message)}` };
  }
  throw error;
}

/** Acts on one stored message or press, through any outage. Doing so again changes nothing. */
export async function handle(
  services: ChatServices,
  channel: OpenChannel,
  { id, act, user, isPrivate, chat, hadSecret }: Stored,
  signal: AbortSignal,
): Promise<void> {
  const { log, logger } = services;
  const address = { channel: channel.name, id: chat };
  const key = keyPrefix(address) + token(id);

  async function replyTo(): Promise<Reply | void> {
    if (act.kind === 'move') {
      const command = { type: 'MoveChat', data: { to: { ...address, id: act.to } } } as const;
      const actor = { kind: 'service', id: channel.name } as const;
      return send(log, { key, aggregate: aggregates.chat(address), actor, command });
    }
    const command = act.kind === 'text' ? readCommand(act.text) : undefined;
    if (command?.name === 'link' && command.rest) {
      const linked = await redeemLinkCode(services, { channel: channel.name, user }, command.rest);
      if ('refused' in linked) return { text: linked.message };
    }
    const account = await accountOfSender(services, channel, user);
    if (account === null) return;
    const context: ChatContext = {
      ...services,
      ...{ channel, address, isPrivate, user, account, key },
      caller: { kind: 'person', id: account },
      chat: await services.states.chat(address),
    };
    return act.kind === 'press'
      ? press(context, act.button)
      : actOnText(context, { ...act, hadSecret }, signal);
  }

  await persist({ logger, signal, doing: `act on a message from ${channel.title}` }, async () => {
    const reply = await replyTo().catch(explain);
    if (!reply) return;
    // The answer goes where the message was. A press is in its project's thread.
    const thread = act.kind === 'text' ? (act.parent?.message ?? null) : undefined;
    await services.outbox.post(address, key, { ...reply, thread });
  });
}
