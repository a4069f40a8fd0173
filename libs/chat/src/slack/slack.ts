import { createHmac } from 'node:crypto';
import { sameSecret } from '@bloom/access';
import { messageOf } from '@bloom/event-log';
import { proxyDispatcher } from '@bloom/network';
import { type Environment, SettingsError } from '@bloom/settings';
import {
  type Logger as SlackLogger,
  LogLevel,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
} from '@slack/web-api';
import type { Logger } from 'pino';
import { z } from 'zod';
import {
  CALL_MS,
  type Channel,
  ForgedError,
  isRecent,
  type Receive,
  type Trouble,
  type WebhookRequest,
} from '../channel.ts';
import { aborted } from '../mail/leading.ts';
import { content, fallback } from './blocks.ts';
import { isDirect, isSlashCommand, readPayload } from './payloads.ts';

/** Errors that pass, by themselves or once the token is mended. */
const PASSING = /^(internal_error|fatal_error|service_unavailable|request_timeout|rate_?limited)$/;
const TOKEN = /^(invalid_auth|not_authed|token_(expired|revoked)|account_inactive)$/;

/** A command must be answered within three seconds. */
const LOOK_MS = 1500;
const ABSENT =
  'Bloom is not in this conversation, so it did nothing. Invite it, or write to it directly.';

const Challenge = z.object({ type: z.literal('url_verification'), challenge: z.string() });

function troubleOf(error: unknown): Trouble | undefined {
  if (error instanceof WebAPIRateLimitedError) return { kind: 'wait', ms: error.retryAfter * 1000 };
  if (!(error instanceof WebAPIPlatformError)) return;
  const code = error.data.error;
  return PASSING.test(code) || TOKEN.test(code) ? undefined : { kind: 'refused' };
}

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
      (error: unknown) =>
        error instanceof WebAPIPlatformError && error.data.error === 'channel_not_found',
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
      const message = { channel, ...where, ...content(spans, buttons), ...plainly };
      return z.string().parse((await web.chat.postMessage(message)).ts);
    },

    async attach({ chat: channel_id, thread: thread_ts }, filename, file) {
      const upload = { channel_id, filename, file };
      await (thread_ts ? web.filesUploadV2({ ...upload, thread_ts }) : web.filesUploadV2(upload));
      return null;
    },

    async edit(channel, ts, spans) {
      await web.chat.update({ channel, ts, ...content(spans) });
    },

    async webhook(request, receive) {
      const payload = verified(request, secret);
      const challenge = Challenge.safeParse(payload).data?.challenge;
      return challenge === undefined ? take(payload, receive) : { challenge };
    },

    async listen(receive, signal) {
      if (!appToken && !secret) {
        throw new SettingsError('Set BLOOM_SLACK_APP_TOKEN or BLOOM_SLACK_SIGNING_SECRET.');
      }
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
