import { z } from 'zod';
import type { Incoming } from '../channel.ts';

const User = z.object({ id: z.int(), is_bot: z.boolean().default(false) });
const Chat = z.object({ id: z.int(), type: z.string() });
const Entity = z.object({ offset: z.int(), length: z.int(), url: z.string().optional() });

/** What a person can send in place of text. Any other message without text is Telegram's own notice. */
const MEDIA = [
  ...['animation', 'audio', 'checklist', 'contact', 'document', 'location', 'photo', 'poll'],
  ...['rich_message', 'sticker', 'video', 'video_note', 'voice'],
];

export const Update = z.object({
  update_id: z.int(),
  message: z
    .looseObject({
      chat: Chat,
      from: User.optional(),
      text: z.string().optional(),
      entities: z.array(Entity).optional(),
      caption: z.string().optional(),
      caption_entities: z.array(Entity).optional(),
      migrate_to_chat_id: z.int().optional(),
      reply_to_message: z
        .object({
          message_id: z.int(),
          from: User.optional(),
          forum_topic_created: z.unknown().optional(),
        })
        .optional(),
    })
    .optional(),
  callback_query: z
    .object({
      id: z.string(),
      from: User,
      data: z.string().default(''),
      message: z.object({ chat: Chat }).optional(),
    })
    .optional(),
});
export type Update = z.infer<typeof Update>;

export interface Bot {
  id: number;
  username: string;
}

/** The address of a link that was put on words is not in the text. */
const withAddresses = (text: string, entities: z.infer<typeof Entity>[] = []) =>
  entities.reduceRight((all, { offset, length, url }) => {
    const end = offset + length;
    if (!url || url.includes(`//${text.slice(offset, end).replace(/^\w+:\/\//, '')}`)) return all;
    return `${all.slice(0, end)} (${url})${all.slice(end)}`;
  }, text);

export function readUpdate(update: Update, bot: Bot): Incoming | undefined {
  const { message, callback_query: press } = update;
  const chat = (message ?? press?.message)?.chat;
  const from = (message ?? press)?.from;
  if (!chat || !from) return;
  const isPrivate = chat.type === 'private';
  const where = { id: `${update.update_id}`, chat: `${chat.id}`, isPrivate, user: `${from.id}` };
  if (message?.migrate_to_chat_id) {
    return { ...where, act: { kind: 'move', to: `${message.migrate_to_chat_id}` } };
  }
  if (from.is_bot) return;
  if (!message) return press && { ...where, act: { kind: 'press', button: press.data } };

  const written = message.text ?? message.caption;
  if (written === undefined && !MEDIA.some((kind) => kind in message)) return;
  const typed = withAddresses(written ?? '', message.entities ?? message.caption_entities);
  const text = typed.replace(new RegExp(`@${bot.username}\\b`, 'gi'), '');
  if (/^\/\w+@/.test(text)) return;
  // In a forum, every message of a topic is a reply to the one that made it.
  const to = message.reply_to_message?.forum_topic_created ? undefined : message.reply_to_message;
  const parent = to && { message: `${to.message_id}`, isBlooms: to.from?.id === bot.id };
  // A link to the bot sends /start, with a code if the link has one.
  const said = text.replace(/^\/start$/, '/help').replace(/^\/start /, '/link ');
  return { ...where, act: { kind: 'text', text: said, addressed: text !== typed, parent } };
}
