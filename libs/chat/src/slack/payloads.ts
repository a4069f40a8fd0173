import { z } from 'zod';
import type { Incoming } from '../channel.ts';
import { readCommand } from '../commands.ts';

const SLACKBOT = 'USLACKBOT';

const Emoji = z.object({
  type: z.literal('emoji'),
  name: z.string(),
  unicode: z.string().regex(/^[0-9a-f]{2,5}(-[0-9a-f]{2,5})*$/),
});
const Parent = z.object({ elements: z.array(z.unknown()) });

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
    blocks: z.array(z.unknown()).default([]),
    ts: z.string(),
    thread_ts: z.string().optional(),
    parent_user_id: z.string().optional(),
    /** In place of that, where a reply is also sent to the channel. */
    root: z.object({ user: z.string().optional() }).optional(),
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
    .replace(/<#\w+\|([^>]+)>/g, '#$1')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');

const emojiIn = (block: unknown): z.infer<typeof Emoji>[] =>
  [
    Emoji.safeParse(block).data ?? Parent.safeParse(block).data?.elements.flatMap(emojiIn) ?? [],
  ].flat();

/** The text has `:+1:` where a person sent a thumbs up. Only the blocks have the character. */
function withEmoji(text: string, blocks: unknown[]): string {
  const sent = blocks.flatMap(emojiIn);
  return text.replace(/:([\w+'-]+):(?::skin-tone-\d:)?/g, (written, name: string) => {
    const at = sent.findIndex((emoji) => emoji.name === name);
    const [emoji] = at < 0 ? [] : sent.splice(at, 1);
    const points = emoji?.unicode.split('-').map((hex) => parseInt(hex, 16));
    return points ? String.fromCodePoint(...points) : written;
  });
}

/** A command that is copied from one of Bloom's messages keeps its style, as backticks. */
function withoutBackticks(text: string): string {
  const inner = /^`([^`]+)`$/.exec(text.trim())?.[1];
  return inner && readCommand(inner) ? inner : text;
}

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
  // The event of a file that the app shares may have no `bot_id`.
  if (event.user === bot || event.user === SLACKBOT) return;
  const text = event.text.replaceAll(`<@${bot}>`, '');
  const isBlooms = bot !== undefined && (event.parent_user_id ?? event.root?.user) === bot;
  const parent = event.thread_ts ? { message: event.thread_ts, isBlooms } : undefined;
  const addressed = text !== event.text || event.type === 'app_mention';
  // Not `event_id`: one message that mentions the app can come as two events.
  const where = from(event.ts, event.channel, event.user);
  const typed = withoutBackticks(asTyped(withEmoji(text, event.blocks)));
  return { ...where, act: { kind: 'text', text: typed, addressed, parent } };
}
