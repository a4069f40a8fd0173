import type { ChatUser } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import type { Logger } from 'pino';
import type { Channel } from './channel.ts';

type ChannelName = ChatUser['channel'];

interface Entry {
  title: string;
  /** What is typed before a command's name. */
  prefix: string;
  token(env: Environment): string | undefined;
  allowedUsers(env: Environment): string[];
  load(): Promise<{
    connect: (token: string, env: Environment, logger: Logger) => Channel | Promise<Channel>;
  }>;
}

/** Every channel. To add one, write its `Channel`, and list it here with its variables. */
const ENTRIES: Record<ChannelName, Entry> = {
  telegram: {
    title: 'Telegram',
    prefix: '/',
    token: (env) => env.BLOOM_TELEGRAM_TOKEN,
    allowedUsers: (env) => env.BLOOM_TELEGRAM_ALLOWED_USERS,
    load: () => import('./telegram/telegram.ts'),
  },
  slack: {
    title: 'Slack',
    // `/bloom` works too, but Slack allows no app's command in a thread.
    prefix: '!',
    token: (env) => env.BLOOM_SLACK_BOT_TOKEN,
    allowedUsers: (env) => env.BLOOM_SLACK_ALLOWED_USERS,
    load: () => import('./slack/slack.ts'),
  },
  discord: {
    title: 'Discord',
    prefix: '/',
    token: (env) => env.BLOOM_DISCORD_BOT_TOKEN,
    allowedUsers: (env) => env.BLOOM_DISCORD_ALLOWED_USERS,
    load: () => import('./discord/discord.ts'),
  },
};

export interface OpenChannel extends Channel {
  name: ChannelName;
  title: string;
  prefix: string;
  allowedUsers: string[];
}

/** The channels that have a token, by name. No other's client library is loaded. */
export async function openChannels(env: Environment, logger: Logger) {
  const channels = new Map<string, OpenChannel>();
  for (const [name, entry] of Object.entries(ENTRIES) as [ChannelName, Entry][]) {
    const token = entry.token(env);
    if (!token) continue;
    const { connect } = await entry.load();
    const channel = await connect(token, env, logger.child({ channel: name }));
    const { title, prefix } = entry;
    channels.set(name, { ...channel, name, title, prefix, allowedUsers: entry.allowedUsers(env) });
  }
  return channels;
}

export type Channels = Awaited<ReturnType<typeof openChannels>>;
