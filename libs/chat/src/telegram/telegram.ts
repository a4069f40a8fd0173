import { createHmac } from 'node:crypto';
import { sameSecret } from '@bloom/access';
import { messageOf } from '@bloom/event-log';
import { agentFor } from '@bloom/network';
import type { Environment } from '@bloom/settings';
import { Api, GrammyError, InputFile } from 'grammy';
import type { MessageEntity } from 'grammy/types';
import { imageMeta } from 'image-meta';
import type { Logger } from 'pino';
import { CALL_MS, type Channel, ForgedError, type Receive, type Trouble } from '../channel.ts';
import { commandList } from '../commands.ts';
import { type Span, textOf } from '../text/spans.ts';
import { cut } from '../text/split.ts';
import { webhookAddress } from './entry.ts';
import { type Bot, readUpdate, Update } from './updates.ts';
import { keepWebhook } from './webhook.ts';

const POLL_SECONDS = 25;
const UPDATES = ['message', 'callback_query'] as const;
const ENTITIES = { bold: 'bold', italic: 'italic', code: 'code', block: 'pre' } as const;
const MAX_TEXT = 4096;
/** Telegram passes over the styles of a message beyond this many. */
const MAX_STYLES = 100;

const measure = (spans: Span[]) =>
  Math.max(
    textOf(spans).length,
    (spans.filter(({ style }) => style).length * MAX_TEXT) / MAX_STYLES,
  );

/** Styles go beside the text and not in it, so there is no markup to escape or to break. */
function formatted(spans: Span[]) {
  const entities: MessageEntity[] = [];
  let offset = 0;
  for (const { text, style } of spans) {
    if (style) entities.push({ type: ENTITIES[style], offset, length: text.length });
    offset += text.length;
  }
  return { entities, link_preview_options: { is_disabled: true } };
}

function troubleOf(error: unknown): Trouble | undefined {
  if (!(error instanceof GrammyError)) return;
  const seconds = error.parameters.retry_after;
  if (seconds) return { kind: 'wait', ms: seconds * 1000 };
  return [400, 403, 413].includes(error.error_code) ? { kind: 'refused' } : undefined;
}

/** Only a photo is shown in the chat itself. A picture beyond these limits must go as a file. */
function isPhoto(name: string, content: Buffer): boolean {
  if (!name.endsWith('.png') || content.length > 10_000_000) return false;
  const { width = 0, height = 0 } = imageMeta(content);
  return width + height <= 10_000 && Math.max(width / height, height / width) <= 20;
}

/** A group that became a supergroup answers with its new id. */
const following = <T>(chat: string, call: (chat: number) => Promise<T>) =>
  call(Number(chat)).catch((error: unknown) => {
    const moved = error instanceof GrammyError && error.parameters.migrate_to_chat_id;
    if (moved) return call(moved);
    throw error;
  });

export async function connect(token: string, env: Environment, logger: Logger): Promise<Channel> {
  const apiRoot = env.BLOOM_TELEGRAM_API_URL.replace(/\/+$/, '');
  const agent = await agentFor(apiRoot);
  const api = new Api(token, {
    apiRoot,
    baseFetchConfig: agent && { agent },
    timeoutSeconds: POLL_SECONDS + CALL_MS / 1000,
  });
  const given = env.BLOOM_TELEGRAM_WEBHOOK_SECRET;
  const secret = given ?? createHmac('sha256', token).update('webhook').digest('hex');
  let bot: Bot | undefined;

  async function take(update: Update, receive: Receive): Promise<void> {
    const incoming = readUpdate(update, (bot ??= await api.getMe()));
    const words = incoming && (await receive(incoming));
    if (!update.callback_query) return;
    // Until this is called the button spins. It is not awaited, since the press is already stored.
    api
      .answerCallbackQuery(update.callback_query.id, { text: words && cut(words, 200) })
      .catch((error: unknown) =>
        logger.debug({ reason: messageOf(error) }, 'A button still spins'),
      );
  }

  async function poll(receive: Receive, signal: AbortSignal): Promise<void> {
    await api.deleteWebhook({}, signal as never);
    // The next offset confirms an update, so it moves only past those that are stored.
    for (let offset: number | undefined; !signal.aborted;) {
      const asked = { offset, timeout: POLL_SECONDS, allowed_updates: UPDATES };
      const updates = await api.getUpdates(asked, signal as never);
      for (const update of updates) {
        const read = Update.safeParse(update).data;
        if (read) await take(read, receive);
      }
      const last = updates.at(-1);
      offset = last && last.update_id + 1;
    }
  }

  return {
    threads: false,
    limit: MAX_TEXT,
    measure,
    troubleOf,

    async send({ chat }, spans, buttons) {
      const keys = buttons.map(({ label, value }) => ({ text: label, callback_data: value }));
      const rows = keys.length <= 2 ? [keys] : keys.map((key) => [key]);
      const reply_markup = keys.length > 0 ? { inline_keyboard: rows } : undefined;
      const options = { ...formatted(spans), reply_markup };
      const sent = await following(chat, (id) => api.sendMessage(id, textOf(spans), options));
      return `${sent.message_id}`;
    },

    async attach({ chat }, name, content) {
      const method = isPhoto(name, content) ? 'sendPhoto' : 'sendDocument';
      const sent = await following<{ message_id: number }>(chat, (id) =>
        api[method](id, new InputFile(content, name)),
      );
      return `${sent.message_id}`;
    },

    async edit(chat, message, spans) {
      await api
        .editMessageText(Number(chat), Number(message), textOf(spans), formatted(spans))
        .catch((error: unknown) => {
          const isMade = error instanceof GrammyError && /not modified/.test(error.description);
          if (!isMade) throw error;
        });
    },

    async webhook({ headers, body }, receive) {
      const shown = headers['x-telegram-bot-api-secret-token'];
      if (typeof shown !== 'string' || !sameSecret(shown, secret)) throw new ForgedError();
      await take(Update.parse(JSON.parse(body.toString())), receive);
      return undefined;
    },

    async listen(receive, signal) {
      const menu = commandList.map(([command, { about }]) => ({ command, description: about }));
      await api.setMyCommands(menu, {}, signal as never);
      const url = webhookAddress(env);
      if (!url) return poll(receive, signal);
      // One connection, so that a chat's messages arrive in their order.
      const options = { secret_token: secret, allowed_updates: UPDATES, max_connections: 1 };
      const reason = await keepWebhook(api, url, options, signal);
      logger.warn({ reason, url }, 'Telegram cannot deliver to the webhook, so Bloom polls');
      return poll(receive, signal);
    },
  };
}
