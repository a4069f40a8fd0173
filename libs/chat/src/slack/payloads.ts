import { z } from 'zod';
import type { Incoming } from '../channel.ts';

const Message = z.object({
  type: z.literal('event_callback'),
  authorizations: z.array(z.object({ user_id: z.string() })).default([]),
  event: z.object({
    type: z.enum(['message', 'app_mention']),
    // Edits, joins and bots' messages have other subtypes.
    subtype: z.enum(['file_share', 'thread_broadcast']).optional(),
    bot_id: z.null().optional(),
    channel: z.string(),
    user: z.string(),
    text: z.string().default(''),
    ts: z.string(),
    thread_ts: z.string().optional(),
    parent_user_id: z.string().optional(),
  }),
});

const Press = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string() }),
  actions: z.tuple([z.object({ value: z.string(), action_ts: z.string() })]),
});

const Command = z.object({
  command: z.string(),
  text: z.string().default(''),
  user_id: z.string(),
  channel_id: z.string(),
  trigger_id: z.string(),
});

/** The text as it was typed, before Slack marked up its links and escaped it. */
const asTyped = (text: string) =>
  text
    .replace(/<([a-z]+:[^|>]*)(?:\|([^>]*))?>/g, (_, url: string, label?: string) =>
      label === undefined || url.endsWith(label) ? (label ?? url) : `${label} (${url})`,
    )
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');

export const isDirect = (chat: string) => chat.startsWith('D');

export const isSlashCommand = (payload: unknown) => Command.safeParse(payload).success;

const from = (id: string, chat: string, user: string) => ({
  id,
  chat,
  user,
  isPrivate: isDirect(chat),
});

/** Payloads are the same over HTTP and over Socket Mode. */
export function readPayload(payload: unknown): Incoming | undefined {
  const command = Command.safeParse(payload).data;
  if (command) {
    const text = `/${asTyped(command.text).trim().replace(/^\//, '') || 'help'}`;
    const where = from(command.trigger_id, command.channel_id, command.user_id);
    return { ...where, act: { kind: 'text', text, addressed: true } };
  }

  const press = Press.safeParse(payload).data;
  if (press) {
    const [{ value, action_ts }] = press.actions;
    const where = from(`${press.user.id} ${action_ts}`, press.channel.id, press.user.id);
    return { ...where, act: { kind: 'press', button: value } };
  }

  const message = Message.safeParse(payload).data;
  if (!message) return;
  const { event } = message;
  const bot = message.authorizations[0]?.user_id;
  const text = event.text.replaceAll(`<@${bot}>`, '');
  const isBlooms = bot !== undefined && event.parent_user_id === bot;
  const parent = event.thread_ts ? { message: event.thread_ts, isBlooms } : undefined;
  const addressed = text !== event.text || event.type === 'app_mention';
  // Not `event_id`: one message that mentions the app can come as two events.
  const where = from(event.ts, event.channel, event.user);
  return { ...where, act: { kind: 'text', text: asTyped(text), addressed, parent } };
}
