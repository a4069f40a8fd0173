import { createHmac } from 'node:crypto';
import { expect } from 'vitest';
import { must, personIn, postWebhook, repeatable, startStandIn } from './stand-in.ts';

const [BOT_TOKEN, APP_TOKEN] = ['xoxb-stand-in-bot-token', 'xapp-stand-in-app-token'];
const SECRET = 'stand-in-signing-secret';
const BOT = 'UBLOOM';
const EMOJI = { '👍': '+1', '👍🏽': '+1::skin-tone-4', '✅': 'white_check_mark' };

/** The scope that each method needs. That of `conversations.info` depends on the conversation. */
const NEEDS = {
  'chat.postMessage': 'chat:write',
  'chat.postEphemeral': 'chat:write',
  'chat.update': 'chat:write',
  'files.getUploadURLExternal': 'files:write',
  'files.completeUploadExternal': 'files:write',
};
const SCOPES = [
  ...['commands', 'chat:write', 'files:write'],
  ...['channels', 'groups', 'im', 'mpim'].flatMap((kind) => [`${kind}:history`, `${kind}:read`]),
];

const ok = (fields = {}) => [200, { ok: true, ...fields }];
const failure = (error, fields = {}) => [200, { ok: false, error, ...fields }];
const NOT_FOUND = failure('channel_not_found');
const escaped = (text) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** In a message's text an emoji is its name. Only the blocks say which character that is. */
function written(typed) {
  const elements = [];
  const text = escaped(typed).replace(/\p{Emoji_Presentation}\p{Emoji_Modifier}?/gu, (emoji) => {
    const unicode = [...emoji].map((point) => point.codePointAt(0).toString(16)).join('-');
    elements.push({ type: 'emoji', name: EMOJI[emoji].split(':')[0], unicode });
    return `:${EMOJI[emoji]}:`;
  });
  const section = { type: 'rich_text_section', elements };
  return { text, blocks: [{ type: 'rich_text', elements: [section] }] };
}

export function slackHeaders(body, time = Math.floor(Date.now() / 1000)) {
  const signature = createHmac('sha256', SECRET).update(`v0:${time}:${body}`).digest('hex');
  return {
    'content-type': body.startsWith('{') ? 'application/json' : 'application/x-www-form-urlencoded',
    'x-slack-request-timestamp': `${time}`,
    'x-slack-signature': `v0=${signature}`,
  };
}

function contentOf(fields) {
  must(!/[<>]/.test(fields.text) && fields.link_names !== 'true', 'The text could mention someone');
  const blocks = JSON.parse(fields.blocks);
  must(blocks.length <= 50, 'Too many blocks');
  const within = (type) => blocks.flatMap((block) => (block.type === type ? block.elements : []));
  const runs = within('rich_text').flatMap(({ elements }) => elements);
  for (const run of runs)
    must(run.type === 'link' ? run.url : run.type === 'text' && run.text, 'Bad run');
  const text = runs.map((run) => run.text ?? run.url).join('');
  must(text.trim() && text.length <= 3000 && text.isWellFormed(), 'Bad text');
  const buttons = within('actions').map(({ text, value }) => ({ label: text.text, value }));
  const ids = new Set(within('actions').map(({ action_id }) => action_id));
  must(buttons.length <= 25 && ids.size === buttons.length, 'Bad actions');
  for (const { label, value } of buttons)
    must(label.length <= 75 && value.length <= 2000, 'Bad button');
  return { text, buttons };
}

/** A strict stand-in for Slack. Payloads go signed to `webhookOrigin`, or with `socket` by Socket Mode. */
export async function startSlack({ socket = false, ...options } = {}) {
  let ids = 100;
  const stamp = () => `1700000000.${`${++ids}`.padStart(6, '0')}`;
  const uploads = new Map();
  const acknowledged = new Set();
  /** What came back with each acknowledgement on the socket. */
  const answers = [];

  const openSocket = () => [...standIn.sockets.clients].find((client) => client.readyState === 1);
  const callbackOf = (event) => ({
    type: 'event_callback',
    event_id: `Ev${++ids}`,
    authorizations: [{ user_id: BOT, is_bot: true }],
    event: { type: 'message', ...event },
  });

  function send(chat, thread, content) {
    const fault = standIn.faultIn(chat);
    if (fault?.error) return failure(fault.error);
    if (fault?.seconds) return [429, { ok: false }, { 'retry-after': `${fault.seconds}` }];
    if (fault) return fault.down ? [502, {}] : NOT_FOUND;
    const { id } = standIn.post({
      id: stamp(),
      chat,
      thread,
      ...content,
      offered: content.buttons,
    });
    // An app hears its own messages. The event of a file that it shares may lack `bot_id`.
    const kind = content.file ? { subtype: 'file_share', text: '' } : { bot_id: 'BBLOOM' };
    const own = { channel: chat, user: BOT, text: content.text, ts: id, thread_ts: thread };
    const payload = callbackOf({ ...own, ...kind });
    openSocket()?.send(JSON.stringify({ type: 'events_api', envelope_id: `own-${id}`, payload }));
    return ok({ ts: id, files: [] });
  }

  const methods = {
    'auth.test': () => [...ok({ user_id: BOT }), { 'x-oauth-scopes': [...standIn.scopes].join() }],
    'apps.connections.open': () => ok({ url: standIn.url.replace('http', 'ws') }),
    'conversations.info'({ channel }) {
      const absent = standIn.blocked.has(channel);
      if (!channel.startsWith('D')) return ok({ channel: { is_member: !absent } });
      return absent ? NOT_FOUND : ok({ channel: { is_im: true } });
    },
    'chat.postMessage'(fields) {
      const broadcast = fields.reply_broadcast === 'true';
      return send(fields.channel, fields.thread_ts, { ...contentOf(fields), broadcast });
    },
    'chat.postEphemeral': () => ok(),
    'chat.update'(fields) {
      // The reference says characters, but it is bytes that count.
      if (Buffer.byteLength(fields.text) > 4000) return failure('msg_too_long');
      standIn.edit(fields.channel, fields.ts, contentOf(fields));
      return ok();
    },
    'files.getUploadURLExternal'({ filename, length }) {
      const file_id = `F${++ids}`;
      uploads.set(file_id, { name: filename, length: +length });
      return ok({ file_id, upload_url: `${standIn.url}/upload/${file_id}` });
    },
    'files.completeUploadExternal'({ files, channel_id, thread_ts }) {
      const file = uploads.get(JSON.parse(files)[0].id);
      must(file.bytes.length === file.length, 'The upload is not of the stated length');
      return send(channel_id, thread_ts, { file });
    },
  };

  const standIn = await startStandIn(options, ({ path, headers, fields }) => {
    const [, upload] = /^\/upload\/(.*)/.exec(path) ?? [];
    if (upload) {
      Object.assign(uploads.get(upload), { text: fields.body.text, bytes: fields.body.bytes });
      return ok();
    }
    const method = path.slice('/api/'.length);
    const token = method.startsWith('apps.') ? APP_TOKEN : BOT_TOKEN;
    must(headers.authorization === `Bearer ${token}` && methods[method], 'Wrong token or method');
    const needed = NEEDS[method];
    if (needed && !standIn.scopes.has(needed)) return failure('missing_scope', { needed });
    return methods[method](fields);
  });
  standIn.sockets.on('connection', (client) => {
    client.on('message', (data) => {
      const { envelope_id, payload } = JSON.parse(`${data}`);
      if (!envelope_id.startsWith('own-')) answers.push(payload);
      acknowledged.add(envelope_id);
    });
    client.send(JSON.stringify({ type: 'hello' }));
  });

  async function bySocket(type, payload) {
    await expect.poll(openSocket).toBeDefined();
    const envelope_id = `envelope-${++ids}`;
    openSocket().send(JSON.stringify({ type, envelope_id, payload }));
    await expect.poll(() => acknowledged.has(envelope_id)).toBe(true);
  }

  function byWebhook(type, payload) {
    const form = type === 'interactive' ? { payload: JSON.stringify(payload) } : payload;
    const body = type === 'events_api' ? JSON.stringify(payload) : `${new URLSearchParams(form)}`;
    return postWebhook(`${standIn.webhookOrigin}/webhooks/slack`, slackHeaders(body), body);
  }

  const deliver = (type, payload) =>
    repeatable(() => (socket ? bySocket : byWebhook)(type, payload));

  /** In their private chat, or in the channel `inGroup`. A reply goes to its message's thread. */
  function person(user, inGroup = undefined) {
    const channel = inGroup ?? `D${user}`;
    const message = (fields) =>
      deliver('events_api', callbackOf({ channel, user, ts: stamp(), ...fields }));
    const someone = personIn(standIn, channel, user, {
      /** With `broadcast`, a reply is also sent to the channel. */
      say(typed, { replyTo, mention, broadcast }) {
        const { text, blocks } = written(typed);
        const parent = broadcast
          ? { subtype: 'thread_broadcast', root: { user: BOT } }
          : { parent_user_id: BOT };
        const thread = replyTo && { thread_ts: replyTo.thread ?? replyTo.id, ...parent };
        return message({ text: mention ? `<@${BOT}> ${text}` : text, blocks, ...thread });
      },
      command: (name, words) =>
        deliver('slash_commands', {
          command: '/bloom',
          text: escaped(`${name} ${words}`.trim()),
          user_id: user,
          channel_id: channel,
          trigger_id: `trigger-${++ids}`,
        }),
      press: (_, value) =>
        deliver('interactive', {
          type: 'block_actions',
          user: { id: user },
          channel: { id: channel },
          actions: [{ type: 'button', action_id: value, value, action_ts: stamp() }],
        }),
    });
    return { ...someone, message };
  }

  const env = {
    BLOOM_SLACK_BOT_TOKEN: BOT_TOKEN,
    BLOOM_SLACK_API_URL: `${standIn.url}/api`,
    ...(socket ? { BLOOM_SLACK_APP_TOKEN: APP_TOKEN } : { BLOOM_SLACK_SIGNING_SECRET: SECRET }),
  };
  return Object.assign(standIn, { env, person, answers, scopes: new Set(SCOPES) });
}
