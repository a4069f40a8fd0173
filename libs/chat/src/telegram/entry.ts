import type { Environment } from '@bloom/settings';
import type { ChannelEntry } from '../channel.ts';

/** Where Telegram is to send updates. It calls only https, so with no such address Bloom polls. */
export const webhookAddress = ({ BLOOM_PUBLIC_URL: url }: Environment) =>
  url && /^https:/i.test(url) ? `${url.replace(/\/+$/, '')}/webhooks/telegram` : undefined;

export const telegram: ChannelEntry = {
  title: 'Telegram',
  prefix: '/',
  token: (env) => env.BLOOM_TELEGRAM_TOKEN,
  allowedUsers: (env) => env.BLOOM_TELEGRAM_ALLOWED_USERS,
  setup(env) {
    const token = env.BLOOM_TELEGRAM_TOKEN;
    if (!token) return {};
    if (!/^\d+:[\w-]+$/.test(token)) {
      return {
        fault: 'BLOOM_TELEGRAM_TOKEN is digits, a colon and letters, as BotFather gave it.',
      };
    }
    return { way: `Telegram by ${webhookAddress(env) ? 'webhook' : 'long polling'}` };
  },
  load: () => import('./telegram.ts'),
};
