import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, persist } from '@bloom/event-log';
import {
  type API,
  ApplicationFlags,
  type APIInteractionResponse,
  GatewayDispatchEvents,
  GatewayIntentBits,
  Routes,
} from '@discordjs/core';
import {
  type SessionInfo,
  WebSocketManager,
  WebSocketShardEvents,
  WebSocketShardStatus,
} from '@discordjs/ws';
import type { Logger } from 'pino';
import type { Receive } from '../channel.ts';
import { aborted } from '../mail/leading.ts';
import { Interaction, readMessage, rolesOf } from './payloads.ts';

const MAY_READ =
  ApplicationFlags.GatewayMessageContent | ApplicationFlags.GatewayMessageContentLimited;

const INTENTS =
  GatewayIntentBits.Guilds | GatewayIntentBits.GuildMessages | GatewayIntentBits.DirectMessages;
const CLOSING_LOOK_MS = 100;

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

/** The client's own `destroy` is safe only while it is connected, so `close` mends the other cases. */
function gatewayOf({ api, token }: Listening, intents: number) {
  let session: SessionInfo | null = null;
  let isClosed = false;
  const gateway = new WebSocketManager({
    token,
    intents,
    rest: api.rest,
    // Between two tries it would connect again regardless. It asks this first, and is left waiting.
    retrieveSessionInfo: () => (isClosed ? new Promise<never>(() => {}) : session),
    updateSessionInfo: (_, info) => void (session = info),
  });

  async function close(): Promise<void> {
    isClosed = true;
    // In a handshake it would stop listening for errors, and the next one would end the process.
    const { Connecting } = WebSocketShardStatus;
    while ((await gateway.fetchStatus()).some((status) => status === Connecting)) {
      await delay(CLOSING_LOOK_MS);
    }
    await gateway.destroy();
  }
  return { gateway, close };
}

/** Free text comes only this way, and interactions do too while the app has no endpoint URL. */
export async function listenToGateway(listening: Listening): Promise<void> {
  const { api, flags, receive, respond, logger, signal } = listening;
  // Asking for an intent that the app was not granted closes the connection.
  const content = flags & MAY_READ ? GatewayIntentBits.MessageContent : 0;
  if (!content) {
    logger.warn(
      "Discord's Message Content intent is off, so in a server Bloom reads only mentions",
    );
  }
  const bot = (await api.users.getCurrent()).id;
  const roles = new Set<string>();
  const { gateway, close } = gatewayOf(listening, INTENTS | content);

  async function take(event: GatewayDispatchEvents, payload: unknown): Promise<void> {
    if (event === GatewayDispatchEvents.MessageCreate) {
      const incoming = readMessage(payload, bot, roles);
      // The gateway takes no acknowledgement, and will not send it again.
      if (incoming)
        await persist({ logger, signal, doing: 'store a message' }, () => receive(incoming));
    } else if (event === GatewayDispatchEvents.InteractionCreate) {
      const interaction = Interaction.parse(payload);
      const route = Routes.interactionCallback(interaction.id, interaction.token);
      await api.rest.post(route, { body: await respond(interaction), auth: false });
    } else if (
      event === GatewayDispatchEvents.GuildCreate ||
      event === GatewayDispatchEvents.GuildRoleCreate
    ) {
      for (const role of rolesOf(payload, bot)) roles.add(role);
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
    await close();
  }
}
