import { z } from 'zod';
import { httpUrl, secret } from './variable-kinds.ts';

/** Here, and not with their code in `libs/chat`, as the API and the settings cannot import that. */
export const ChannelName = z.enum(['telegram', 'slack', 'discord']);
export type ChannelName = z.infer<typeof ChannelName>;

const userIds = (id: RegExp, example: string) =>
  z
    .string()
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(z.string().regex(id, `Use ids such as ${example}, not names`)))
    .default([]);

/** Each channel's entry in `libs/chat` says what its variables amount to. */
export const channelVariables = {
  /** The Telegram bot's token. */
  BLOOM_TELEGRAM_TOKEN: secret,
  /** The secret header of Telegram's webhook. Unset, Bloom derives it from the token. */
  BLOOM_TELEGRAM_WEBHOOK_SECRET: z
    .string()
    .trim()
    .regex(/^[\w-]{1,256}$/, 'Use up to 256 letters, digits, hyphens and underscores')
    .optional(),
  /** Numeric Telegram user ids that act as the operator without linking. */
  BLOOM_TELEGRAM_ALLOWED_USERS: userIds(/^\d+$/, '123456789'),
  /** Another Bot API server. */
  BLOOM_TELEGRAM_API_URL: httpUrl.default('https://api.telegram.org'),

  /** The Slack app's bot token. */
  BLOOM_SLACK_BOT_TOKEN: secret,
  /** For Slack's Events API, in place of Socket Mode. */
  BLOOM_SLACK_SIGNING_SECRET: secret,
  /** The app-level token, for Socket Mode. */
  BLOOM_SLACK_APP_TOKEN: secret,
  /** Slack member ids, such as `U012AB3CD`, that act as the operator without linking. */
  BLOOM_SLACK_ALLOWED_USERS: userIds(/^[UW][A-Z0-9]+$/, 'U012AB3CD'),
  /** Another address for Slack's API. */
  BLOOM_SLACK_API_URL: httpUrl.default('https://slack.com/api'),

  /** The Discord bot's token. */
  BLOOM_DISCORD_BOT_TOKEN: secret,
  /** The application's public key, for commands and buttons that come by HTTP. */
  BLOOM_DISCORD_PUBLIC_KEY: z
    .string()
    .trim()
    .regex(/^[0-9a-f]{64}$/i, "Use the application's public key: 64 hex digits")
    .optional(),
  /** Numeric Discord user ids that act as the operator without linking. */
  BLOOM_DISCORD_ALLOWED_USERS: userIds(/^\d+$/, '123456789012345678'),
  /** Another address for Discord's API. */
  BLOOM_DISCORD_API_URL: httpUrl.default('https://discord.com/api'),
};
