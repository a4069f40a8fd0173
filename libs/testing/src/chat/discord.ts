import { generateKeyPairSync, sign } from 'node:crypto';
import { expect } from 'vitest';
import { must, personIn, postWebhook, repeatable, startStandIn } from './stand-in.ts';

const TOKEN = 'stand-in-discord-token';
const BOT = { id: '900000000000000001', bot: true };
const GUILD = '800000000000000001';
/** Discord makes a role of the bot's name, which its list of mentions offers beside the bot. */
const BOTS_ROLE = { id: '800000000000000002', tags: { bot_id: BOT.id } };
const MESSAGE_CONTENT = { intent: 1 << 15, flag: 1 << 19 };
const INTENTS = { guilds: 1, guildMessages: 1 << 9, directMessages: 1 << 12 };
const [VIEW, SEND, SEND_IN_THREADS] = [1n << 10n, 1n << 11n, 1n << 38n];
const CHANNEL_TYPES = { text: 0, direct: 1, thread: 11 };
/** The same in every direct message, and without the right to send, which the bot has there. */
const DIRECT_PERMISSIONS = '442368';

/** What a reader sees, once the escapes have done their work. */
const shown = (content) => content.replace(/\\(.)|[*`]/gs, '$1');

function contentOf({ content = '', components = [], allowed_mentions, nonce = '' }) {
  must(allowed_mentions?.parse?.length === 0, 'The text could mention everyone');
  must(content.length <= 2000 && content.isWellFormed() && nonce.length <= 25, 'Bad content');
  must(components.length <= 5 && components.every((row) => row.components.length <= 5), 'Bad rows');
  const buttons = components
    .flatMap((row) => row.components)
    .map(({ label, custom_id: value }) => {
      must(label.length <= 80 && value.length <= 100, 'Bad button');
      return { label, value };
    });
  return { content, text: shown(content), buttons };
}

/**
 * A strict stand-in for Discord's API and gateway. Interactions go signed to `webhookOrigin` if that
 * is given, and otherwise by the gateway.
 */
export async function startDiscord(options = {}) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  let [ids, sequence] = [100000000000000000n, 0];
  const snowflake = () => `${++ids}`;
  const answered = new Set();
  const ready = new Set();
  let [menu, intents] = [[], 0];

  const permissionsIn = (chat) => (standIn.blocked.has(chat) ? 0n : standIn.permissions);
  function mayWriteIn(chat) {
    const needed = VIEW | (standIn.threads.has(chat) ? SEND_IN_THREADS : SEND);
    return (permissionsIn(chat) & needed) === needed;
  }

  function send(chat, fields) {
    const body = fields.payload_json ? JSON.parse(fields.payload_json) : fields;
    const content = { ...contentOf(body), file: fields['files[0]'] };
    must(content.text.trim() || content.file, 'Cannot send an empty message');
    const fault = standIn.faultIn(chat);
    if (fault?.error) return fault.error;
    if (fault?.seconds) {
      const headers = { 'retry-after': `${fault.seconds}`, 'x-ratelimit-scope': 'user' };
      return [429, { retry_after: fault.seconds, global: false }, headers];
    }
    if (fault?.down) return [502, {}];
    if (!mayWriteIn(chat)) return [403, { code: 50001, message: 'Missing Access' }];
    const { nonce } = body;
    const repeat = body.enforce_nonce && standIn.messages.find((each) => each.nonce === nonce);
    const sent =
      repeat ||
      standIn.post({ id: snowflake(), chat, nonce, ...content, offered: content.buttons });
    return [200, { id: sent.id }];
  }

  const limit = { total: 1000, remaining: 1000, reset_after: 1, max_concurrency: 1 };
  const routes = {
    'GET /applications/@me': () => [200, { id: BOT.id, flags: standIn.flags }],
    'GET /users/@me': () => [200, BOT],
    'GET /gateway/bot': () => [200, { url: socketUrl, shards: 1, session_start_limit: limit }],
    'PUT /applications/(\\d+)/commands'(commands) {
      for (const { name, description } of commands.flatMap((each) => [each, ...each.options])) {
        must(/^[-_a-z0-9]{1,32}$/.test(name) && description.length <= 100, 'Bad command');
      }
      menu = commands;
      return [200, commands];
    },
    'POST /channels/(\\d+)/messages': (fields, chat) => send(chat, fields),
    'PATCH /channels/(\\d+)/messages/(\\d+)': (fields, chat, id) => {
      must(fields.components, 'Without components, an edit leaves the buttons');
      return [200, { id: standIn.edit(chat, id, contentOf(fields)).id }];
    },
    'POST /interactions/(\\d+)/token/callback'(response, id) {
      checkResponse(response);
      answered.add(id);
      return [204];
    },
  };

  function checkResponse({ type, data }) {
    must(type === 6 || (type === 4 && contentOf(data).text), 'Bad interaction response');
    standIn.answers.push(data && shown(data.content));
  }

  const standIn = await startStandIn(options, ({ method, path, headers, fields }) => {
    const asked = `${method} ${decodeURIComponent(path.slice('/api/v10'.length))}`;
    must(asked.endsWith('/callback') || headers.authorization === `Bot ${TOKEN}`, 'Wrong token');
    for (const [route, answer] of Object.entries(routes)) {
      const match = new RegExp(`^${route}$`).exec(asked);
      if (match) return answer(fields, ...match.slice(1));
    }
    must(false, 'No such route');
  });
  const socketUrl = standIn.url.replace('http', 'ws');

  standIn.sockets.on('connection', (client) => {
    const tell = (payload) => client.send(JSON.stringify(payload));
    tell({ op: 10, d: { heartbeat_interval: 45_000 } });
    client.on('close', () => ready.delete(client));
    client.on('message', (data) => {
      const { op, d } = JSON.parse(`${data}`);
      if (op === 1) tell({ op: 11 });
      if (op !== 2 && op !== 6) return;
      if (d.token !== TOKEN) return client.close(4004);
      if (op === 2) intents = d.intents;
      const isGranted = standIn.flags & MESSAGE_CONTENT.flag;
      if (intents & MESSAGE_CONTENT.intent && !isGranted) return client.close(4014);
      const session = { user: BOT, session_id: 'session', resume_gateway_url: socketUrl };
      tell({ op: 0, t: op === 2 ? 'READY' : 'RESUMED', s: ++sequence, d: session });
      if (op === 2 && intents & INTENTS.guilds) {
        const roles = [{ id: GUILD }, BOTS_ROLE];
        tell({ op: 0, t: 'GUILD_CREATE', s: ++sequence, d: { id: GUILD, roles } });
      }
      ready.add(client);
    });
  });

  async function dispatch(t, d) {
    await expect.poll(() => ready.size).toBeGreaterThan(0);
    [...ready].at(-1).send(JSON.stringify({ op: 0, t, s: ++sequence, d }));
  }

  /** The intents decide whether the bot gets a message, and whether with its text. */
  async function dispatchMessage(message) {
    await expect.poll(() => ready.size).toBeGreaterThan(0);
    const { guild_id, content } = message;
    if (!(intents & (guild_id ? INTENTS.guildMessages : INTENTS.directMessages))) return;
    const isRead = !guild_id || intents & MESSAGE_CONTENT.intent || content.includes(BOT.id);
    return dispatch('MESSAGE_CREATE', { ...message, content: isRead ? content : '' });
  }

  function headersFor(body, time = Math.floor(Date.now() / 1000)) {
    return {
      'content-type': 'application/json',
      'x-signature-timestamp': `${time}`,
      'x-signature-ed25519': sign(null, Buffer.from(time + body), privateKey).toString('hex'),
    };
  }

  const interact = (interaction) =>
    repeatable(async () => {
      if (!standIn.webhookOrigin) {
        await dispatch('INTERACTION_CREATE', interaction);
        return expect.poll(() => answered.delete(interaction.id)).toBe(true);
      }
      const body = JSON.stringify(interaction);
      const url = `${standIn.webhookOrigin}/webhooks/discord`;
      checkResponse(await postWebhook(url, headersFor(body), body));
    });

  /** In their private chat, or in the server's channel `inGroup`. */
  function person(id, inGroup = undefined) {
    const user = { id };
    const kind = !inGroup ? 'direct' : standIn.threads.has(inGroup) ? 'thread' : 'text';
    const channel = { id: inGroup ?? `77${id.padStart(16, '0')}`, type: CHANNEL_TYPES[kind] };
    const guild = inGroup ? { guild_id: GUILD } : {};
    const from = () => ({
      id: snowflake(),
      token: 'token',
      channel,
      ...guild,
      app_permissions: inGroup ? `${permissionsIn(inGroup)}` : DIRECT_PERMISSIONS,
      ...(inGroup ? { member: { user } } : { user }),
    });
    return personIn(standIn, channel.id, id, {
      /** `mention` is true for the bot, or 'role' for its role. */
      say(text, { replyTo, mention }) {
        const mentioned = mention === 'role' ? `&${BOTS_ROLE.id}` : BOT.id;
        const message = {
          id: snowflake(),
          type: replyTo ? 19 : 0,
          channel_id: channel.id,
          ...guild,
          author: user,
          content: mention ? `<@${mentioned}> ${text}` : text,
          referenced_message: replyTo ? { id: replyTo.id, author: BOT } : null,
        };
        return repeatable(() => dispatchMessage(message));
      },
      async command(name, value) {
        await expect.poll(() => menu.map((command) => command.name)).toContain(name);
        const [option] = menu.find((command) => command.name === name).options;
        const given = value ? [{ name: option.name, type: 3, value }] : undefined;
        return interact({ ...from(), type: 2, data: { name, options: given } });
      },
      press: (_, custom_id) => interact({ ...from(), type: 3, data: { custom_id } }),
    });
  }

  const { x } = publicKey.export({ format: 'jwk' });
  const env = {
    BLOOM_DISCORD_BOT_TOKEN: TOKEN,
    BLOOM_DISCORD_PUBLIC_KEY: Buffer.from(x, 'base64url').toString('hex'),
    BLOOM_DISCORD_API_URL: `${standIn.url}/api`,
  };
  return Object.assign(standIn, {
    env,
    person,
    headersFor,
    ready,
    /** The application's flags, and the bot's permissions in the server. */
    flags: MESSAGE_CONTENT.flag,
    permissions: VIEW | SEND | SEND_IN_THREADS,
    /** The channels that are threads. */
    threads: new Set(),
    /** The words, if any, that answered each interaction. */
    answers: [],
  });
}
