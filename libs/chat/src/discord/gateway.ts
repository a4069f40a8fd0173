import { messageOf, persist } from '@bloom/event-log';
import {
  type API,
  ApplicationFlags,
  type APIInteractionResponse,
  GatewayDispatchEvents,
  GatewayIntentBits,
  Routes,
} from '@discordjs/core';
import { WebSocketManager, WebSocketShardEvents } from '@discordjs/ws';
import type { Logger } from 'pino';
import type { Receive } from '../channel.ts';
import { aborted } from '../mail/leading.ts';
import { Interaction, readMessage } from './payloads.ts';

const MAY_READ =
  ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited;

interface Listening {
  api: API;
  token: string;
  /** The application's. */
  flags: number;
  receive: Receive;
  respond: (interaction: Interaction) => Promise<APIInteractionResponse>;
  logger: Logger;
  signal: AbortSignal;
}

/** Free text comes only this way, and interactions do too while the app has no endpoint URL. */
export async function listenToGateway(listening: Listening): Promise<void> {
  const { api, token, flags, receive, respond, logger, signal } = listening;
  // Asking for an intent that the app was not granted closes the connection.
  const content = flags & MAY_READ ? GatewayIntentBits.MessageContent : 0;
  const intents = GatewayIntentBits.GuildMessages | GatewayIntentBits.DirectMessages | content;
  const bot = (await api.users.getCurrent()).id;
  const gateway = new WebSocketManager({ token, intents, rest: api.rest });

  async function take(event: GatewayDispatchEvents, payload: unknown): Promise<void> {
    if (event === GatewayDispatchEvents.MessageCreate) {
      const incoming = readMessage(payload, bot);
      // The gateway takes no acknowledgement, and will not send it again.
      if (incoming)
        await persist({ logger, signal, doing: 'store a message' }, () => receive(incoming));
    } else if (event === GatewayDispatchEvents.InteractionCreate) {
      const interaction = Interaction.parse(payload);
      const route = Routes.interactionCallback(interaction.id, interaction.token);
      await api.rest.post(route, { body: await respond(interaction), auth: false });
    }
  }

  gateway.on(WebSocketShardEvents.Dispatch, ({ t, d }) => {
    take(t, d).catch((error: unknown) => {
      logger.warn({ reason: messageOf(error) }, "Could not take one of Discord's events");
    });
  });
  const failed = new Promise((_, reject) => gateway.on(WebSocketShardEvents.Error, reject));
  try {
    await Promise.race([gateway.connect().then(() => failed), failed, aborted(signal)]);
  } finally {
    await gateway.destroy();
  }
}
