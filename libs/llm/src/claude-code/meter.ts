import type { SDKMessage } from '@anthropic-ai/claude-agent-sdk';
import type { Usage } from '@bloom/contracts';
import { tokensOf } from '../messages-api.ts';

/** Charges each call as it ends. It counts from the stream, as a run that is stopped gives no totals. */
export class Meter {
  /** Resolves once every call that has ended is charged. */
  charged: Promise<void> = Promise.resolve();
  #open: Usage['tokens'] | undefined;
  #streamed: string | undefined;

  constructor(
    private model: string,
    private readonly spend: (usage: Usage) => Promise<void>,
  ) {}

  read(message: SDKMessage): void {
    // What an alias such as `opus` stands for depends on who pays.
    if (message.type === 'system' && message.subtype === 'init') this.model = message.model;
    // Where a stream breaks, Claude Code asks again for the message in one piece.
    if (message.type === 'assistant' && !message.error && message.message.id !== this.#streamed) {
      this.#begin(message.message);
      this.#end();
    }
    if (message.type !== 'stream_event') return;
    const { event } = message;
    if (event.type === 'message_start') this.#begin(event.message);
    if (event.type !== 'message_delta' || !this.#open) return;
    this.#open.output = event.usage.output_tokens;
    this.#end();
  }

  /** Charges a call that was cut off, too. */
  close(): Promise<void> {
    this.#end();
    return this.charged;
  }

  #begin({ id, usage }: { id: string; usage: Parameters<typeof tokensOf>[0] }): void {
    this.#end();
    [this.#streamed, this.#open] = [id, tokensOf(usage)];
  }

  #end(): void {
    const tokens = this.#open;
    this.#open = undefined;
    if (!tokens) return;
    const usage = { provider: 'claude-code', model: this.model, tokens };
    this.charged = this.charged.then(() => this.spend(usage));
    // `close` reports the error.
    this.charged.catch(() => undefined);
  }
}
