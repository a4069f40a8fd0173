import { setTimeout as delay } from 'node:timers/promises';
import { type Api, GrammyError } from 'grammy';

const LOOK_MS = { first: 500, longest: 60_000 };

/**
 * Has Telegram deliver to `url`, for as long as that works. Gives Telegram's reason once it does not:
 * it refuses a private address or an unusual port at once, but a firewall shows only at a delivery.
 */
export async function keepWebhook(
  api: Api,
  url: string,
  options: Parameters<Api['setWebhook']>[1],
  signal: AbortSignal,
): Promise<string> {
  try {
    await api.setWebhook(url, options, signal as never);
  } catch (error) {
    if (error instanceof GrammyError && error.error_code === 400) return error.description;
    throw error;
  }
  const look = () => api.getWebhookInfo(signal as never);
  // Telegram keeps its last error, which may be from while Bloom was down.
  let before = await look();
  for (let ms = LOOK_MS.first; ; ms = Math.min(ms * 2, LOOK_MS.longest)) {
    await delay(ms, undefined, { signal });
    const now = await look();
    const isStuck = now.pending_update_count > 0 && now.last_error_date !== before.last_error_date;
    if (isStuck && now.last_error_message) return now.last_error_message;
    before = now;
  }
}
