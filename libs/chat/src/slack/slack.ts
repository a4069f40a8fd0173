import { createHmac } from 'node:crypto';
import { sameSecret } from '@bloom/access';
import { messageOf } from '@bloom/event-log';
import { proxyDispatcher } from '@bloom/network';
import { type Environment, SettingsError } from '@bloom/settings';
import { type Logger as SlackLogger, LogLevel, WebClient } from '@slack/web-api';
import type { Logger } from 'pino';
import { z } from 'zod';
import {
  CALL_MS,
  type Channel,
  ForgedError,
  isRecent,
  type Receive,
  type WebhookRequest,
} from '../channel.ts';
import { aborted } from '../mail/leading.ts';
import { textOf } from '../text/spans.ts';
import { cut } from '../text/split.ts';
import { content, fallback } from './blocks.ts';
import { codeOf, isClosedThread, troubleOf } from './errors.ts';
import { isDirect, isSlashCommand, readPayload } from './payloads.ts';

/** Those of the manifest in the manual. */
const SCOPES = [
  ...['commands', 'chat:write', 'files:write'],
  ...['channels', 'groups', 'im', 'mpim'].flatMap((kind) => [`${kind}:history`, `${kind}:read`]),
];

/** An edit's plain text may have 4,000 bytes, and one character can become five. Its blocks hold it all. */
const EDITED_TEXT = 800;

/** A command must be answered within three seconds. */
const LOOK_MS = 1500;
const ABSENT =
  'Bloom is not in this conversation, so it did nothing. Invite it, or write to it directly.';

const Challenge = z.object({ type: z.literal('url_verification'), challenge: z.string() });

/** The clients would log whole payloads to the console. Their failures reach Bloom as errors. */
const ignore = () => {};
const silent: SlackLogger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

/** Slack tries a command's certificate now and then, with a request that it does not sign. */
const isCertificateCheck = ({ headers, body }: WebhookRequest) =>
  !headers['content-type']?.startsWith('application/json') &&
  new URLSearchParams(body.toString()).get('ssl_check') === '1';

function verified({ headers, body }: WebhookRequest, secret: string | undefined): unknown {
  const time = String(headers['x-slack-request-timestamp']);
  if (!secret || !isRecent(time)) throw new ForgedError();
  const signature = createHmac('sha256', secret).update(`v0:${time}:`).update(body).digest('hex');
  if (!sameSecret(String(headers['x-slack-signature']), `v0=${signature}`)) throw new ForgedError();

  if (headers['content-type']?.startsWith('application/json')) return JSON.parse(body.toString());
  const form = Object.fromEntries(new URLSearchParams(body.toString()));
  return form.payload ? JSON.parse(form.payload) : form;
}

export function connect(token: string, env: Environment, logger: Logger): Channel {
  const { BLOOM_SLACK_APP_TOKEN: appToken, BLOOM_SLACK_SIGNING_SECRET: secret } = env;
  const clientOptions = {
    slackApiUrl: `${env.BLOOM_SLACK_API_URL.replace(/\/+$/, '')}/`,
    timeout: CALL_MS,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
  const web = new WebClient(token, { ...clientOptions, logger: silent });
  const hurried = new WebClient(token, { ...clientOptions, timeout: LOOK_MS, logger: silent });

  /** Slack passes on a command from anywhere, but lets the app answer only where it is a member. */
  const isAbsentFrom = (channel: string) =>
    hurried.conversations.info({ channel }).then(
      (found) => found.channel?.is_im !== true && found.channel?.is_member === false,
      (error: unknown) => codeOf(error) === 'channel_not_found',
    );

  async function take(payload: unknown, receive: Receive): Promise<object | undefined> {
    const incoming = readPayload(payload);
    if (!incoming) return;
    const isAbsent = isSlashCommand(payload) && (await isAbsentFrom(incoming.chat));
    const text = isAbsent ? ABSENT : await receive(incoming);
    if (!text) return;
    const shown = fallback([{ text }]);
    if (incoming.act.kind !== 'press') return { response_type: 'ephemeral', text: shown };
    // Slack shows nothing of the answer to a press.
    web.chat
      .postEphemeral({ channel: incoming.chat, user: incoming.user, text: shown })
      .catch((error: unknown) => logger.debug({ reason: messageOf(error) }, 'A press got no word'));
  }

  /** Slack would only keep silent where a scope to hear is missing. This also tries the bot token. */
  async function checkScopes(): Promise<void> {
    const granted = (await web.auth.test()).response_metadata?.scopes ?? SCOPES;
    const missing = SCOPES.filter((scope) => !granted.includes(scope)).join(', ');
    if (missing) logger.warn(`Slack's bot token lacks ${missing}. Add them, and reinstall the app`);
  }

  return {
    threads: true,
    limit: 3000,
    measure: (spans) => fallback(spans).length,
    troubleOf,

    async send({ chat: channel, thread, asks }, spans, buttons) {
      const plainly = { mrkdwn: false, unfurl_links: false, unfurl_media: false };
      // In a channel, only those who follow a thread would learn that it waits for them.
      const where = thread
        ? { thread_ts: thread, reply_broadcast: asks === true && !isDirect(channel) }
        : {};
      const message = { channel, ...content(spans, buttons), ...plainly };
      const sent = await web.chat.postMessage({ ...message, ...where }).catch((error: unknown) => {
        if (isClosedThread(error)) return web.chat.postMessage(message);
        throw error;
      });
      return z.string().parse(sent.ts);
    },

    async attach({ chat: channel_id, thread: thread_ts }, filename, file) {
      const upload = { channel_id, filename, file };
      await (thread_ts ? web.filesUploadV2({ ...upload, thread_ts }) : web.filesUploadV2(upload));
      return null;
    },

    async edit(channel, ts, spans) {
      const text = fallback([{ text: cut(textOf(spans), EDITED_TEXT) }]);
      await web.chat.update({ channel, ts, ...content(spans), text });
    },

    async webhook(request, receive) {
      if (isCertificateCheck(request)) return;
      const payload = verified(request, secret);
      const challenge = Challenge.safeParse(payload).data?.challenge;
      return challenge === undefined ? take(payload, receive) : { challenge };
    },

    async listen(receive, signal) {
      if (!appToken && !secret) {
        throw new SettingsError('Set BLOOM_SLACK_APP_TOKEN or BLOOM_SLACK_SIGNING_SECRET.');
      }
      await checkScopes();
      if (!appToken) return;
      const { SocketModeClient } = await import('@slack/socket-mode');
      // Its own reconnecting ends the process if the network is down, so the caller's is used.
      const options = { appToken, clientOptions, logger: silent, autoReconnectEnabled: false };
      const socket = new SocketModeClient({ ...options, dispatcher: await proxyDispatcher() });
      socket.on(
        'slack_event',
        (envelope: { body: unknown; ack: (body?: object) => Promise<void> }) => {
          take(envelope.body, receive)
            .then(envelope.ack)
            .catch((error: unknown) => {
              logger.warn({ reason: messageOf(error) }, 'An event is left for Slack to send again');
            });
        },
      );
      const closed = new Promise((resolve) => socket.once('disconnected', resolve));
      try {
        await Promise.race([socket.start().then(() => closed), aborted(signal)]);
      } finally {
        void socket.disconnect();
      }
      if (!signal.aborted) throw new Error('Slack closed the socket');
    },
  };
}
