import Anthropic from '@anthropic-ai/sdk';
import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import { JobFailure } from '@bloom/contracts';
import { tokensOf, unusableReply } from '../messages-api.ts';
import type { Model, ModelReply, ModelRequest } from '../model.ts';
import { anthropicFailure } from './failure.ts';

/** Thinking counts too. Every current model allows at least this many. */
const MAX_OUTPUT_TOKENS = 64_000;
/** The SDK's own timeout ends with the headers, so a stream that stalls needs another. */
const DEADLINE_MS = 30 * 60_000;
const WITHOUT_ADAPTIVE_THINKING = /-4-5\b/;

interface Options {
  model: string;
  apiKey: string;
  baseURL: string | undefined;
}

export function anthropicModel({ model, apiKey, baseURL }: Options): Model {
  // The nulls keep the SDK from reading this process's environment.
  const client = new Anthropic({
    apiKey,
    authToken: null,
    baseURL: baseURL ?? null,
    maxRetries: 0,
  });

  return {
    async ask(request, { signal, spend }) {
      const stream = client.messages.stream(parameters(model, request), {
        signal: AbortSignal.any([signal, AbortSignal.timeout(DEADLINE_MS)]),
      });
      let soFar: Anthropic.Message | undefined;
      stream.on('streamEvent', (_, snapshot) => (soFar = snapshot));
      try {
        return replyOf(await stream.finalMessage());
      } catch (cause) {
        const failure = anthropicFailure(cause, model);
        throw failure ? new JobFailure(failure, { cause }) : cause;
      } finally {
        if (soFar) await spend({ provider: 'anthropic', model, tokens: tokensOf(soFar.usage) });
      }
    },
  };
}

function parameters(model: string, request: ModelRequest): Anthropic.MessageStreamParams {
  const block = (text: string) => ({ type: 'text', text }) as const;
  const cached = (text: string) =>
    ({ ...block(text), cache_control: { type: 'ephemeral' } }) as const;
  // Without its `parse`, which would throw on a bad reply and lose the stop reason.
  const { type, schema } = zodOutputFormat(request.schema);
  const background = request.background ? [cached(request.background)] : [];
  return {
    model,
    max_tokens: MAX_OUTPUT_TOKENS,
    ...(!WITHOUT_ADAPTIVE_THINKING.test(model) && { thinking: { type: 'adaptive' } }),
    output_config: { format: { type, schema } },
    system: [cached(request.instructions)],
    messages: [{ role: 'user', content: [...background, block(request.prompt)] }],
  };
}

function replyOf({ stop_reason: stop, content }: Anthropic.Message): ModelReply {
  const unusable = unusableReply(stop);
  if (unusable) return unusable;
  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  try {
    return { outcome: 'answered', json: JSON.parse(text) };
  } catch {
    return { outcome: 'malformed' };
  }
}
