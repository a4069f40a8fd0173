import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { imageMeta } from 'image-meta';
import { expect } from 'vitest';
import { must, personIn, postWebhook, repeatable, startStandIn } from './stand-in.ts';

const TOKEN = '4242:stand-in-telegram-token';
const BOT = { id: 4242, is_bot: true, first_name: 'Bloom', username: 'stand_in_bot' };

const ok = (result) => [200, { ok: true, result }];
const failure = (error_code, description, parameters = undefined) => [
  error_code,
  { ok: false, error_code, description, parameters },
];

function contentOf({ text, entities = [], parse_mode, reply_markup }) {
  must(parse_mode === undefined, 'Text must not be parsed as markup');
  must(text.trim() && [...text].length <= 4096 && text.isWellFormed(), 'Bad text');
  for (const { offset, length } of entities) {
    must(length > 0 && offset + length <= text.length, 'An entity lies outside the text');
  }
  const buttons = (reply_markup?.inline_keyboard ?? []).flat().map((key) => {
    must(key.text && Buffer.byteLength(key.callback_data) <= 64, 'BUTTON_DATA_INVALID');
    return { label: key.text, value: key.callback_data };
  });
  // Telegram passes over the rest without a word.
  return { text, entities: entities.slice(0, 100), buttons };
}

/**
 * A strict stand-in for Telegram's Bot API. Updates go to the webhook once one is set, at
 * `webhookOrigin`. Without that, their delivery fails, and they wait for `getUpdates`. The bot's
 * privacy mode is off, so it hears all that a group says.
 */
export async function startTelegram(options = {}) {
  const arrivals = new EventEmitter().setMaxListeners(0);
  let [ids, pending, failedAt] = [100, [], 1_700_000_000];

  function send(fields, content) {
    const chat = `${fields.chat_id}`;
    const moved = standIn.moved.get(chat);
    if (moved) return failure(400, 'group chat was upgraded', { migrate_to_chat_id: +moved });
    const fault = standIn.faultIn(chat);
    if (fault?.error) return failure(...fault.error);
    if (fault?.seconds) return failure(429, 'Too Many Requests', { retry_after: fault.seconds });
    if (fault) return fault.down ? failure(502, 'Bad Gateway') : failure(403, 'bot was blocked');
    const { id } = standIn.post({ id: `${++ids}`, chat, ...content, offered: content.buttons });
    return ok({ message_id: +id });
  }

  const methods = {
    getMe: () => ok(BOT),
    setMyCommands({ commands }) {
      for (const { command, description } of commands) {
        must(/^[a-z0-9_]{1,32}$/.test(command) && description.length <= 256, 'BOT_COMMAND_INVALID');
      }
      return ok(true);
    },
    setWebhook(fields) {
      must(/^https:/.test(fields.url) && /^[\w-]{1,256}$/.test(fields.secret_token), 'Bad webhook');
      if (!['', '80', '88', '8443'].includes(new URL(fields.url).port)) {
        const ports = 'Webhook can be set up only on ports 80, 88, 443 or 8443';
        return failure(400, `Bad Request: bad webhook: ${ports}`);
      }
      standIn.webhook = fields;
      return ok(true);
    },
    getWebhookInfo() {
      const url = standIn.webhook?.url ?? '';
      // Telegram keeps trying, so each look finds a later error. The last one is never cleared.
      if (url && pending.length > 0) failedAt++;
      standIn.webhookLooks++;
      const error = { last_error_date: failedAt, last_error_message: 'Connection timed out' };
      return ok({ url, pending_update_count: pending.length, ...error });
    },
    deleteWebhook() {
      standIn.webhook = undefined;
      return ok(true);
    },
    async getUpdates({ offset = 0, timeout = 0 }, response) {
      must(!standIn.webhook, 'A webhook is set');
      pending = pending.filter(({ update_id, again }) => again || update_id >= offset);
      if (pending.length === 0) {
        const over = delay(timeout * 1000, undefined, { ref: false });
        await Promise.race([once(arrivals, 'update'), once(response, 'close'), over]);
      }
      pending = pending.map((update) => ({ ...update, again: undefined }));
      return ok(pending);
    },
    sendMessage: (fields) => send(fields, contentOf(fields)),
    sendDocument: (fields) =>
      send(fields, { file: fields[fields.document.slice('attach://'.length)] }),
    sendPhoto(fields) {
      const file = fields[fields.photo.slice('attach://'.length)];
      const { type, width, height } = imageMeta(file.bytes);
      must(type !== 'svg' && file.bytes.length <= 10_000_000, 'IMAGE_PROCESS_FAILED');
      const ratio = Math.max(width / height, height / width);
      must(width + height <= 10_000 && ratio <= 20, 'PHOTO_INVALID_DIMENSIONS');
      return send(fields, { file: { ...file, isPhoto: true } });
    },
    editMessageText(fields) {
      const content = contentOf(fields);
      const message = standIn.edit(`${fields.chat_id}`, `${fields.message_id}`, {});
      if (isDeepStrictEqual(message, { ...message, ...content })) {
        return failure(400, 'Bad Request: message is not modified: specified new message content');
      }
      Object.assign(message, content);
      return ok(true);
    },
    answerCallbackQuery({ callback_query_id, text = '' }) {
      must(text.length <= 200, 'MESSAGE_TOO_LONG');
      standIn.spinning.delete(callback_query_id);
      return ok(true);
    },
  };

  const standIn = await startStandIn(options, ({ path, fields, response }) => {
    const [, token, method] = /^\/bot(.*)\/(\w+)$/.exec(path);
    must(token === TOKEN && methods[method], 'Wrong token or method');
    return methods[method](fields, response);
  });

  function deliver(content) {
    const update = { update_id: ++ids, ...content };
    return repeatable(async () => {
      if (!standIn.webhookOrigin) {
        pending.push({ ...update, again: true });
        return void arrivals.emit('update');
      }
      await expect.poll(() => standIn.webhook).toBeDefined();
      const { url, secret_token } = standIn.webhook;
      const headers = {
        'content-type': 'application/json',
        'x-telegram-bot-api-secret-token': secret_token,
      };
      const to = standIn.webhookOrigin + new URL(url).pathname;
      await postWebhook(to, headers, JSON.stringify(update));
    });
  }

  /** In their private chat, or in the group `inGroup`, whose id is negative. */
  function person(user, inGroup = undefined) {
    const chat = { id: +(inGroup ?? user), type: inGroup ? 'group' : 'private' };
    const from = { id: +user, is_bot: false, first_name: 'Test' };
    const message = (fields) => deliver({ message: { message_id: ++ids, chat, from, ...fields } });
    const say = (text, { replyTo, mention }) =>
      message({
        text: mention ? `@${BOT.username} ${text}` : text,
        reply_to_message: replyTo && { message_id: +replyTo.id, from: BOT },
      });
    const act = {
      say,
      command: (name, words) =>
        say(`/${name}${inGroup ? `@${BOT.username}` : ''} ${words}`.trim(), {}),
      press({ id }, data) {
        const query = { id: `${++ids}`, from, data, message: { message_id: +id, chat } };
        standIn.spinning.add(query.id);
        return deliver({ callback_query: query });
      },
    };
    function upgradeGroup(to) {
      standIn.moved.set(inGroup, to);
      return message({ migrate_to_chat_id: +to });
    }
    return { ...personIn(standIn, `${chat.id}`, user, act), upgradeGroup, message };
  }

  return Object.assign(standIn, {
    env: { BLOOM_TELEGRAM_TOKEN: TOKEN, BLOOM_TELEGRAM_API_URL: standIn.url },
    person,
    moved: new Map(),
    webhookLooks: 0,
    /** Presses that the bot has not yet answered. */
    spinning: new Set(),
  });
}
