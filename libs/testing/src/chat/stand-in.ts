import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';

/** A request that the real service would refuse. Any one fails the test. */
export class Violation extends Error {}

export function must(condition, complaint) {
  if (!condition) throw new Violation(complaint);
}

/** JSON, a form or multipart, as one object. A file becomes `{name, text, bytes}`. */
async function fieldsOf(type = '', bytes) {
  if (type.includes('json')) return JSON.parse(bytes.toString() || '{}');
  if (!type.startsWith('multipart')) return Object.fromEntries(new URLSearchParams(`${bytes}`));
  const boundary = /boundary="?([^";]+)/.exec(type)[1];
  const parts = bytes.toString('latin1').split(`--${boundary}`).slice(1, -1);
  return Object.fromEntries(
    parts.map((part) => {
      const at = part.indexOf('\r\n\r\n');
      const [head, body] = [part.slice(0, at), part.slice(at + 4, -2)].map((each) =>
        Buffer.from(each, 'latin1'),
      );
      const text = `${body}`;
      const name = /filename="?([^";\r]+)/.exec(head)?.[1];
      return [/; ?name="?([^";\r]+)/.exec(head)[1], name ? { name, text, bytes: body } : text];
    }),
  );
}

/**
 * What the three stand-ins share: a server, the bot's messages as `{id, chat, thread, text, buttons,
 * file}`, and faults to inject. `answer(request)` gives `[status, body, headers]`. Pass
 * `afterAll` as `atEnd` to keep it for a whole file.
 */
export async function startStandIn({ atEnd = onTestFinished }, answer) {
  const violations = [];
  const http = createServer(async (request, response) => {
    const { method, url, headers } = request;
    let reply;
    try {
      const fields = await fieldsOf(headers['content-type'], await buffer(request));
      reply = await answer({ method, path: url.split('?')[0], headers, fields, response });
    } catch (error) {
      // A client that is killed leaves its request unfinished.
      if (error.code !== 'ECONNRESET') violations.push(`${method} ${url}: ${error.message}`);
      reply = [400, { ok: false, error_code: 400, error: error.message, message: error.message }];
    }
    const [status, body, extra] = reply;
    const isJson = typeof body === 'object';
    response.writeHead(status, { ...(isJson && { 'content-type': 'application/json' }), ...extra });
    response.end(isJson ? JSON.stringify(body) : body);
  });
  const sockets = new WebSocketServer({
    server: http,
    verifyClient: (_, admit) => standIn.onHandshake(admit),
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  atEnd(() => {
    for (const socket of sockets.clients) socket.terminate();
    http.close().closeAllConnections();
    expect(violations).toEqual([]);
  });

  const messages = [];
  const limits = new Map();
  const standIn = {
    url: `http://127.0.0.1:${http.address().port}`,
    sockets,
    /** Replace it to hold a socket's opening handshake, or to refuse it. */
    onHandshake: (admit) => admit(true),
    messages,
    /** The service's own error, with which each next send fails once. */
    failNext: [],
    /** Chats whose sends fail: `down` with a 502, and `blocked` for good. */
    down: new Set(),
    blocked: new Set(),
    /** How many sends were answered with a 429. */
    limited: 0,
    /** Answers the chat's next send with a 429. Coming back early is a violation. */
    limitNext: (chat, seconds = 1) => limits.set(chat, { seconds }),

    /** The fault that a send to this chat meets: `{error}`, `{seconds}`, `{down}`, `{blocked}` or none. */
    faultIn(chat) {
      if (standIn.failNext.length > 0) return { error: standIn.failNext.shift() };
      const limit = limits.get(chat);
      if (limit && !limit.until) {
        limit.until = Date.now() + limit.seconds * 1000;
        standIn.limited++;
        return limit;
      }
      // A timer may fire a millisecond early.
      must(!limit || Date.now() >= limit.until - 5, 'It came back before retry_after');
      if (standIn.down.has(chat)) return { down: true };
      if (standIn.blocked.has(chat)) return { blocked: true };
    },

    post(message) {
      messages.push({ buttons: [], text: '', ...message });
      return messages.at(-1);
    },

    edit(chat, id, changes) {
      const message = messages.find((each) => each.chat === chat && each.id === id);
      must(message, `There is no message ${id} to edit`);
      return Object.assign(message, changes);
    },
  };
  return standIn;
}

/**
 * Someone in a chat. `act` is the service's `{say, command, press}`, each of which gives a function
 * that delivers the same update again.
 */
export function personIn(standIn, chat, user, act) {
  const seen = () => standIn.messages.filter((message) => message.chat === chat);
  const taken = new Set();
  return {
    chat,
    user,
    seen,
    say: (text, options = {}) => act.say(text, options),
    command: (name, words = '') => act.command(name, words),

    press(message, label) {
      const button = (message.offered ?? []).find((each) => each.label === label);
      if (!button) throw new Error(`There was never a button ${label} under: ${message.text}`);
      return act.press(message, button.value);
    },

    /** Waits for the first message that matches, and that this person has not yet been given. */
    async next(pattern) {
      const find = () => seen().find((each) => !taken.has(each) && pattern.test(each.text));
      const texts = () => seen().map(({ text }) => text);
      await expect
        .poll(() => (find() ? 'found' : texts()), { message: `${pattern}` })
        .toBe('found');
      const message = find();
      taken.add(message);
      return message;
    },
  };
}

/** Delivers now, and gives the means to deliver again. */
export async function repeatable(deliver) {
  await deliver();
  return deliver;
}

/** Posts a webhook, which Bloom must accept. */
export async function postWebhook(url, headers, body) {
  const response = await fetch(url, { method: 'POST', headers, body });
  const text = await response.text();
  expect(response.status, text).toBe(200);
  return text && JSON.parse(text);
}
