import { createPublicKey, verify } from 'node:crypto';
import { token as digest } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import {
  API,
  type APIActionRowComponent,
  type APIButtonComponentWithCustomId,
  type APIInteractionResponse,
  ApplicationCommandOptionType,
  ApplicationIntegrationType,
  ButtonStyle,
  ComponentType,
  InteractionContextType,
  InteractionResponseType,
  MessageFlags,
} from '@discordjs/core';
import { DiscordAPIError, REST } from '@discordjs/rest';
import type { Logger } from 'pino';
import {
  type Button,
  CALL_MS,
  type Channel,
  ForgedError,
  isRecent,
  type Receive,
  type WebhookRequest,
} from '../channel.ts';
import { commandList } from '../commands.ts';
import { listenToGateway } from './gateway.ts';
import { markup } from './markup.ts';
import { canAnswer, Interaction, PING, readInteraction } from './payloads.ts';

const BUTTONS_A_ROW = 5;
const BLOCKED_BY_CLOUDFLARE = 40333;
const CLOSED =
  'Bloom cannot write here, so it did nothing. Let it view this channel and send messages in it, or write to it directly.';
const NO_MENTIONS = { allowed_mentions: { parse: [] } };

const MENU = commandList.map(([name, { takes, optional, about }]) => ({
  name,
  description: about,
  // Only where the bot is, and so can answer: not in other people's direct messages.
  integration_types: [ApplicationIntegrationType.GuildInstall],
  contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
  options: (takes ? [takes] : []).map((option) => ({
    type: ApplicationCommandOptionType.String as const,
    name: option.replaceAll(' ', '-'),
    description: `The ${option}`,
    required: !optional,
  })),
}));

const rows = (buttons: Button[]): APIActionRowComponent<APIButtonComponentWithCustomId>[] =>
  Array.from({ length: Math.ceil(buttons.length / BUTTONS_A_ROW) }, (_, row) => ({
    type: ComponentType.ActionRow,
    components: buttons.slice(row * BUTTONS_A_ROW, (row + 1) * BUTTONS_A_ROW).map((button) => ({
      type: ComponentType.Button,
      style: ButtonStyle.Secondary,
      label: button.label,
      custom_id: button.value,
    })),
  }));

function isSigned({ headers, body }: WebhookRequest, publicKey: string): boolean {
  const time = String(headers['x-signature-timestamp']);
  const x = Buffer.from(publicKey, 'hex').toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  const signature = Buffer.from(String(headers['x-signature-ed25519']), 'hex');
  return isRecent(time) && verify(null, Buffer.concat([Buffer.from(time), body]), key, signature);
}

/** Discord wants an answer within three seconds. The real one follows as a message. */
async function respond(
  interaction: Interaction,
  receive: Receive,
): Promise<APIInteractionResponse> {
  if (interaction.type === PING) return { type: InteractionResponseType.Pong };
  const incoming = readInteraction(interaction);
  const isClosed = incoming?.act.kind === 'text' && !canAnswer(interaction);
  const words = !incoming
    ? 'Bloom cannot take that here.'
    : isClosed
      ? CLOSED
      : await receive(incoming);
  if (!words && incoming?.act.kind === 'press') {
    return { type: InteractionResponseType.DeferredMessageUpdate };
  }
  const content = markup([{ text: words ?? 'Got it.' }]);
  const data = { content, flags: MessageFlags.Ephemeral, ...NO_MENTIONS };
  return { type: InteractionResponseType.ChannelMessageWithSource, data };
}

/** Discord drops a message whose nonce it has just seen. After a restore, a new one may have that. */
const once = (nonce: string, text: string) => ({
  nonce: digest(nonce + text),
  enforce_nonce: true,
});

export function connect(token: string, env: Environment, logger: Logger): Channel {
  // This client waits out rate limits itself, for each channel apart.
  const url = env.BLOOM_DISCORD_API_URL.replace(/\/+$/, '');
  const rest = new REST({ api: url, version: '10', timeout: CALL_MS, retries: 0 });
  const api = new API(rest.setToken(token));

  return {
    threads: false,
    limit: 2000,
    measure: (spans) => markup(spans).length,

    troubleOf(error) {
      if (!(error instanceof DiscordAPIError)) return;
      // Cloudflare, in front of Discord, blocks an address for a while. Its page has no code.
      if (error.status === 403 && (error.code ?? BLOCKED_BY_CLOUDFLARE) === BLOCKED_BY_CLOUDFLARE)
        return;
      if (error.status !== 401) return { kind: 'refused' };
      // The client forgets its token at a 401, after which its errors no longer say why.
      rest.setToken(token);
    },

    async send({ chat, nonce }, spans, buttons) {
      const message = { content: markup(spans), components: rows(buttons), ...NO_MENTIONS };
      return (
        await api.channels.createMessage(chat, { ...message, ...once(nonce, message.content) })
      ).id;
    },

    async attach({ chat, nonce }, name, data) {
      const message = { files: [{ name, data }], ...once(nonce, name), ...NO_MENTIONS };
      return (await api.channels.createMessage(chat, message)).id;
    },

    async edit(chat, message, spans) {
      const edited = { content: markup(spans), components: [], ...NO_MENTIONS };
      await api.channels.editMessage(chat, message, edited);
    },

    async webhook(request, receive) {
      const key = env.BLOOM_DISCORD_PUBLIC_KEY;
      if (!key || !isSigned(request, key)) throw new ForgedError();
      return respond(Interaction.parse(JSON.parse(request.body.toString())), receive);
    },

    async listen(receive, signal) {
      const { id, flags } = await api.applications.getCurrent({ signal });
      await api.applicationCommands.bulkOverwriteGlobalCommands(id, MENU, { signal });
      const answer = (interaction: Interaction) => respond(interaction, receive);
      await listenToGateway({ api, token, flags, receive, respond: answer, logger, signal });
    },
  };
}
