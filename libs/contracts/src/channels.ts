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
  BLOOM_TELEGRAM_TOKEN: secret,
  BLOOM_TELEGRAM_WEBHOOK_SECRET: z
    .string()
    .trim()
    .regex(/^[\w-]{1,256}$/, 'Use up to 256 letters, digits, hyphens and underscores')
    .optional(),
  BLOOM_TELEGRAM_ALLOWED_USERS: userIds(/^\d+$/, '123456789'),
  BLOOM_TELEGRAM_API_URL: httpUrl.default('https://api.telegram.org'),

  BLOOM_SLACK_BOT_TOKEN: secret,
  BLOOM_SLACK_SIGNING_SECRET: secret,
  BLOOM_SLACK_APP_TOKEN: secret,
  BLOOM_SLACK_ALLOWED_USERS: userIds(/^[UW][A-Z0-9]+$/, 'U012AB3CD'),
  BLOOM_SLACK_API_URL: httpUrl.default('https://slack.com/api'),

  BLOOM_DISCORD_BOT_TOKEN: secret,
  BLOOM_DISCORD_PUBLIC_KEY: z
    .string()
    .trim()
    .regex(/^[0-9a-f]{64}$/i, "Use the application's public key: 64 hex digits")
    .optional(),
  BLOOM_DISCORD_ALLOWED_USERS: userIds(/^\d+$/, '123456789012345678'),
  BLOOM_DISCORD_API_URL: httpUrl.default('https://discord.com/api'),
};
