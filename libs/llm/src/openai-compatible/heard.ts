import type { Tokens } from '@bloom/contracts';
import { z } from 'zod';
import type { ModelReply } from '../model.ts';
import { estimatedTokens, readJson } from '../plain-text.ts';

/**
 * Kept here, as no parameter suits every server: OpenAI's reasoning models refuse `max_tokens`,
 * Ollama ignores `max_completion_tokens`, and vLLM refuses either beyond the model's context.
 */
const MAX_REPLY_CHARACTERS = 256_000;

const count = z.int().nonnegative();
const text = z.string().nullish();
const Delta = z.object({
  content: text,
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  tool_calls: z.array(z.object({ function: z.object({ arguments: text }).nullish() })).nullish(),
});
const Usage = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count.nullish() }).nullish(),
});
const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: text })).nullish(),
  usage: Usage.nullish().catch(null),
});

/** What one call has streamed so far. */
export class Heard {
  answer = '';
  callsTools = false;
  stop: string | null | undefined;
  /** What the model wrote besides, which is paid for too. */
  #aside = '';
  #usage: z.infer<typeof Usage> | null | undefined;

  /** `sent` is the request's text, from which its tokens are estimated if the server counts none. */
  constructor(private readonly sent: string) {}

  add(chunk: unknown): void {
    const { choices, usage } = Chunk.parse(chunk);
    const { delta, finish_reason: stop } = choices?.[0] ?? {};
    const calls = delta?.tool_calls ?? [];
    this.answer += delta?.content ?? '';
    this.#aside += delta?.reasoning ?? delta?.reasoning_content ?? delta?.refusal ?? '';
    this.#aside += calls.map((call) => call.function?.arguments ?? '').join('');
    this.callsTools ||= calls.length > 0;
    this.stop ||= delta?.refusal ? 'content_filter' : stop;
    this.#usage = usage ?? this.#usage;
  }

  get isTooLong(): boolean {
    return this.answer.length + this.#aside.length > MAX_REPLY_CHARACTERS;
  }

  get reply(): ModelReply {
    if (this.stop === 'content_filter') return { outcome: 'refused' };
    const isCut = this.stop === 'length' || this.isTooLong;
    return isCut ? { outcome: 'cut_short' } : readJson(this.answer);
  }

  /** A call that counted for nothing would be bounded by no budget. */
  get tokens(): Tokens {
    const usage = this.#usage;
    if (!usage?.prompt_tokens) return estimatedTokens(this.sent, this.answer + this.#aside);
    const cached = usage.prompt_tokens_details?.cached_tokens ?? 0;
    const cacheRead = Math.min(cached, usage.prompt_tokens);
    const input = usage.prompt_tokens - cacheRead;
    return { input, output: usage.completion_tokens, cacheRead, cacheWrite: 0 };
  }
}
