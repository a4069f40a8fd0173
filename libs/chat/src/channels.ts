import type { ChannelName } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import type { Logger } from 'pino';
import type { Channel, ChannelEntry } from './channel.ts';
import { discord } from './discord/entry.ts';
import { slack } from './slack/entry.ts';
import { telegram } from './telegram/entry.ts';

/** The code of each channel that the contracts name. */
const ENTRIES: Record<ChannelName, ChannelEntry> = { telegram, slack, discord };

export const channelSetups = (env: Environment) =>
  Object.values(ENTRIES).map((entry) => entry.setup(env));

export interface OpenChannel extends Channel {
  name: ChannelName;
  title: string;
  prefix: string;
  allowedUsers: string[];
}

/** The channels that have a token, by name. No other's client library is loaded. */
export async function openChannels(env: Environment, logger: Logger) {
  const channels = new Map<string, OpenChannel>();
  for (const [name, entry] of Object.entries(ENTRIES) as [ChannelName, ChannelEntry][]) {
    const token = entry.token(env);
    if (!token) continue;
    const { connect } = await entry.load();
    const channel = await connect(token, env, logger.child({ channel: name }));
    const { title, prefix } = entry;
    channels.set(name, { ...channel, name, title, prefix, allowedUsers: entry.allowedUsers(env) });
  }
  return channels;
}

/** The names of those that `openChannels` would open. */
export const channelNames = (env: Environment) =>
  (Object.keys(ENTRIES) as ChannelName[]).filter((name) => ENTRIES[name].token(env));

export type Channels = Awaited<ReturnType<typeof openChannels>>;
