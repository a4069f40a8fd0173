import type { IncomingHttpHeaders } from 'node:http';
import type { Environment } from '@bloom/settings';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { Span } from './text/spans.ts';

/** What a person did, in the same shape from every service. */
export const Incoming = z.object({
  /** The service's own id for it, which a redelivery keeps. */
  id: z.string(),
  chat: z.string(),
  isPrivate: z.boolean(),
  user: z.string(),
  act: z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('text'),
      text: z.string(),
      /** It mentions Bloom, or came by a command of the service's own. */
      addressed: z.boolean(),
      /** The message that it answers, or whose thread it is in. */
      parent: z.object({ message: z.string(), isBlooms: z.boolean() }).optional(),
    }),
    z.object({ kind: z.literal('press'), button: z.string() }),
    z.object({ kind: z.literal('move'), to: z.string() }),
  ]),
});
export type Incoming = z.infer<typeof Incoming>;

/** Resolves once the act is stored or refused. It may give words to show the sender at once. */
export type Receive = (incoming: Incoming) => Promise<string | undefined>;

export interface Button {
  label: string;
  /** At most 64 bytes. */
  value: string;
}

export interface Place {
  chat: string;
  thread?: string;
  /** The message waits for an answer. */
  asks?: boolean;
  /** The same when a send is repeated, for a service that can drop the repeat. */
  nonce: string;
}

export interface WebhookRequest {
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Why a call failed, where that is known. Any other failure is an outage, and is waited out. */
export type Trouble =
  | { kind: 'wait'; ms: number }
  /** It will never work: the bot was blocked, the chat is gone, the message is refused. */
  | { kind: 'refused' };

/** One chat service. It translates and makes calls; it decides nothing, and retries nothing. */
export interface Channel {
  /** Whether each project gets a thread of its own. */
  threads: boolean;
  /** The longest message, in the units of `measure`. */
  limit: number;
  measure(spans: Span[]): number;
  /** `send` and `attach` give the message's id, where the service tells it. */
  send(place: Place, spans: Span[], buttons: Button[]): Promise<string>;
  /** A PNG is shown as a picture. */
  attach(place: Place, name: string, content: Buffer): Promise<string | null>;
  /** Replaces a message's text, and takes its buttons away. */
  edit(chat: string, message: string, spans: Span[]): Promise<void>;
  troubleOf(error: unknown): Trouble | undefined;

  /** Gives the body to answer with, or throws `ForgedError`. */
  webhook(request: WebhookRequest, receive: Receive): Promise<object | undefined>;
  /**
   * Registers with the service and, where it is to be listened to, listens until `signal` aborts.
   * One process runs it at a time, and runs it again if it throws.
   */
  listen(receive: Receive, signal: AbortSignal): Promise<void>;
}

/** What a channel's variables amount to, judged without asking its service. */
export interface Setup {
  /** How Bloom hears the channel, if it does. */
  way?: string;
  fault?: string | false;
}

/** What is known of a channel before its client library is loaded. */
export interface ChannelEntry {
  title: string;
  /** What is typed before a command's name. */
  prefix: string;
  token(env: Environment): string | undefined;
  allowedUsers(env: Environment): string[];
  setup(env: Environment): Setup;
  load(): Promise<{
    connect: (token: string, env: Environment, logger: Logger) => Channel | Promise<Channel>;
  }>;
}

export class ForgedError extends Error {
  override readonly name = 'ForgedError';
}

/** Longer than any call but a poll needs, so that a silent service is noticed. */
export const CALL_MS = 30_000;

/** A signed request older than this is a replay. */
export const isRecent = (epochSeconds: string) =>
  Math.abs(Date.now() / 1000 - Number(epochSeconds)) <= 300;
