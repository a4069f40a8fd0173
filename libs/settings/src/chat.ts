import type { Environment } from './environment.ts';

/** Where Telegram is to send updates. It calls only https, so with no such address Bloom polls. */
export const telegramWebhook = ({ BLOOM_PUBLIC_URL: url }: Environment) =>
  url && /^https:/i.test(url) ? `${url.replace(/\/+$/, '')}/webhooks/telegram` : undefined;
