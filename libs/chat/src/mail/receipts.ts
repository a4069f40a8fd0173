import { aggregates, type ChatAddress, token } from '@bloom/contracts';
import type { EventLog } from '@bloom/event-log';
import { z } from 'zod';
import { Span } from '../text/spans.ts';

const KINDS = {
  /** By a send's nonce: the message that it made, so that it is not made again. */
  sent: z.string().nullable(),
  /** By a message's id: what a reply to it is about. */
  message: z.object({ project: z.string().optional(), question: z.string().optional() }),
  /** By a question's id: the messages that ask it, until it is closed. */
  question: z.object({
    project: z.string(),
    open: z.array(z.object({ message: z.string(), spans: z.array(Span) })),
  }),
};
type Kind = keyof typeof KINDS;
export type Receipt<K extends Kind> = z.infer<(typeof KINDS)[K]>;

/** What Bloom remembers of the messages that it sent to one chat. */
export class Receipts {
  constructor(
    private readonly log: EventLog,
    private readonly chat: ChatAddress,
  ) {}

  async get<K extends Kind>(kind: K, id: string): Promise<Receipt<K> | undefined> {
    const entry = await (await this.#bucket()).get(this.#key(kind, id));
    return entry?.operation === 'PUT' ? (KINDS[kind].parse(entry.json()) as Receipt<K>) : undefined;
  }

  async put<K extends Kind>(kind: K, id: string, value: Receipt<K>): Promise<void> {
    await (await this.#bucket()).put(this.#key(kind, id), JSON.stringify(value));
  }

  #bucket = () => this.log.bucket('chat-receipts');
  #key = (kind: Kind, id: string) => `${aggregates.chat(this.chat)}.${kind}.${token(id)}`;
}
