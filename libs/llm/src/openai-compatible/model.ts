import { JobFailure, type Tokens } from '@bloom/contracts';
import OpenAI, { APIConnectionError } from 'openai';
import { zodResponseFormat } from 'openai/helpers/zod';
import { z } from 'zod';
import type { Model, ModelReply } from '../model.ts';
import { estimatedTokens, instructionsWith, promptOf, readJson } from '../plain-text.ts';
import { openAiFailure } from './failure.ts';

const DEADLINE_MS = 30 * 60_000;
/**
 * Kept here, as no parameter suits every server: OpenAI's reasoning models refuse `max_tokens`,
 * Ollama ignores `max_completion_tokens`, and vLLM refuses either beyond the model's context.
 */
const MAX_REPLY_CHARACTERS = 256_000;

const count = z.int().nonnegative();
const text = z.string().nullish();
const Delta = z.object({ content: text, refusal: text, reasoning: text, reasoning_content: text });
const Usage = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count.nullish() }).nullish(),
});
const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: text })).nullish(),
  usage: Usage.nullish().catch(null),
});

interface Heard {
  answer: string;
  /** What the model wrote besides, which is paid for too. */
  aside: string;
  stop?: string | null;
  usage?: z.infer<typeof Usage> | null;
}

interface Options {
  model: string;
  /** Local servers need none. */
  apiKey: string | undefined;
  baseURL: string;
}

export function openAiCompatibleModel({ model, apiKey, baseURL }: Options): Model {
  const { host } = new URL(baseURL);
  // The nulls keep the SDK from reading this process's environment.
  const unset = { adminAPIKey: null, organization: null, project: null };
  const client = new OpenAI({ apiKey: apiKey ?? 'none', baseURL, maxRetries: 0, ...unset });

  return {
    async ask(request, { signal, spend }) {
      const { type, json_schema } = zodResponseFormat(request.schema, 'reply');
      // llama.cpp enforces the schema, but never shows it to the model.
      const [system, user] = [instructionsWith(request, json_schema.schema), promptOf(request)];
      const ending = AbortSignal.any([signal, AbortSignal.timeout(DEADLINE_MS)]);
      let heard: Heard | undefined;
      try {
        const stream = await client.chat.completions.create(
          {
            model,
            messages: [
              { role: 'system', content: system },
              { role: 'user', content: user },
            ],
            response_format: { type, json_schema },
            // Node's fetch waits five minutes for headers, and a local model may write for longer.
            stream: true,
            stream_options: { include_usage: true },
          },
          { signal: ending },
        );
        heard = { answer: '', aside: '' };
        for await (const chunk of stream) {
          hear(heard, Chunk.parse(chunk));
          if (heard.answer.length + heard.aside.length > MAX_REPLY_CHARACTERS)
            return { outcome: 'cut_short' };
        }
        // The SDK ends an aborted stream as if it were whole.
        ending.throwIfAborted();
        if (!heard.stop) throw new Error(`${host} ended its reply before the model had finished.`);
        return replyOf(heard);
      } catch (cause) {
        if (cause instanceof APIConnectionError)
          throw new Error(`Cannot reach ${host}. Is the server running?`, { cause });
        const failure = openAiFailure(cause, model, host);
        throw failure ? new JobFailure(failure, { cause }) : cause;
      } finally {
        if (heard)
          await spend({
            provider: 'openai-compatible',
            model,
            tokens: tokensOf(heard, system + user),
          });
      }
    },
  };
}

function hear(heard: Heard, { choices, usage }: z.infer<typeof Chunk>): void {
  const { delta, finish_reason: stop } = choices?.[0] ?? {};
  heard.answer += delta?.content ?? '';
  heard.aside += delta?.reasoning ?? delta?.reasoning_content ?? delta?.refusal ?? '';
  heard.stop ||= delta?.refusal ? 'content_filter' : stop;
  heard.usage = usage ?? heard.usage;
}

function replyOf({ stop, answer }: Heard): ModelReply {
  if (stop === 'content_filter') return { outcome: 'refused' };
  return stop === 'length' ? { outcome: 'cut_short' } : readJson(answer);
}

/** A call that counted for nothing would be bounded by no budget. */
function tokensOf({ usage, answer, aside }: Heard, sent: string): Tokens {
  if (!usage?.prompt_tokens) return estimatedTokens(sent, answer + aside);
  const cacheRead = Math.min(usage.prompt_tokens_details?.cached_tokens ?? 0, usage.prompt_tokens);
  return {
    input: usage.prompt_tokens - cacheRead,
    output: usage.completion_tokens,
    cacheRead,
    cacheWrite: 0,
  };
}
