import { ChannelType, PermissionFlagsBits as May } from '@discordjs/core';
import { z } from 'zod';
import type { Incoming } from '../channel.ts';

export const PING = 1;
const COMMAND = 2;
const COMPONENT = 3;
const DM_CHANNEL = 1;
const THREADS: number[] = [
  ChannelType.AnnouncementThread,
  ChannelType.PublicThread,
  ChannelType.PrivateThread,
];

const User = z.object({ id: z.string(), bot: z.boolean().default(false) });

export const Interaction = z.object({
  id: z.string(),
  type: z.int(),
  token: z.string().default(''),
  guild_id: z.string().optional(),
  app_permissions: z.coerce.bigint().optional(),
  channel: z.object({ id: z.string(), type: z.int() }).optional(),
  member: z.object({ user: User }).optional(),
  user: User.optional(),
  data: z
    .object({
      name: z.string().optional(),
      options: z.array(z.object({ value: z.coerce.string() })).default([]),
      custom_id: z.string().default(''),
    })
    .optional(),
});
export type Interaction = z.infer<typeof Interaction>;

/** Discord passes on a command from any channel, even one that is closed to the bot. */
export function canAnswer({ guild_id, channel, app_permissions: held }: Interaction): boolean {
  if (!guild_id || !channel || held === undefined || held & May.Administrator) return true;
  const send = THREADS.includes(channel.type) ? May.SendMessagesInThreads : May.SendMessages;
  return [May.ViewChannel, send].every((needed) => held & needed);
}

export function readInteraction(interaction: Interaction): Incoming | undefined {
  const { id, type, channel, data } = interaction;
  const user = (interaction.member?.user ?? interaction.user)?.id;
  if (!channel || !user || !data) return;
  const where = { id, chat: channel.id, user, isPrivate: channel.type === DM_CHANNEL };
  if (type === COMPONENT) return { ...where, act: { kind: 'press', button: data.custom_id } };
  if (type !== COMMAND) return;
  const text = [`/${data.name}`, ...data.options.map(({ value }) => value)].join(' ');
  return { ...where, act: { kind: 'text', text, addressed: true } };
}

const Message = z.object({
  id: z.string(),
  /** An ordinary message, or a reply. The others are Discord's own. */
  type: z.literal([0, 19]),
  channel_id: z.string(),
  guild_id: z.string().optional(),
  author: User,
  content: z.string(),
  referenced_message: z.object({ id: z.string(), author: User }).nullish(),
});

const Role = z.object({
  id: z.string(),
  tags: z.object({ bot_id: z.string().optional() }).nullish(),
});
const WithRoles = z.object({ roles: z.array(Role).default([]), role: Role.optional() });

/** Of a server's roles, or of a new one, those that Discord made for the bot. */
export function rolesOf(payload: unknown, bot: string): string[] {
  const { roles, role } = WithRoles.parse(payload);
  return [...roles, role].flatMap((each) => (each?.tags?.bot_id === bot ? each.id : []));
}

/** The bot's role has the bot's name, so people mention either. */
export function readMessage(
  payload: unknown,
  bot: string,
  roles: Set<string>,
): Incoming | undefined {
  const message = Message.safeParse(payload).data;
  if (!message || message.author.bot) return;
  const { id, content, referenced_message: to } = message;
  const text = content.replace(/<@[!&]?(\d+)>/g, (mention, named: string) =>
    named === bot || roles.has(named) ? '' : mention,
  );
  const parent = to ? { message: to.id, isBlooms: to.author.id === bot } : undefined;
  return {
    id,
    chat: message.channel_id,
    user: message.author.id,
    isPrivate: !message.guild_id,
    act: { kind: 'text', text, addressed: text !== content, parent },
  };
}
