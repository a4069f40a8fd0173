import type { StopReason, Usage } from '@anthropic-ai/sdk/resources/messages';
import type { BetaStopReason } from '@anthropic-ai/sdk/resources/beta';
import type { Usage as Use } from '@bloom/contracts';
import type { Image, ModelReply } from './model.ts';

// What the Messages API says reads the same whether it comes directly or through Claude Code.

export const textBlock = (text: string) => ({ type: 'text', text }) as const;

export const imageBlock = ({ mediaType, base64 }: Image) =>
  ({ type: 'image', source: { type: 'base64', media_type: mediaType, data: base64 } }) as const;

/** Null only where the model finished what it had to say. */
export function unusableReply(stop: StopReason | BetaStopReason | null): ModelReply | null {
  if (stop === 'end_turn' || stop === 'tool_use') return null;
  if (stop === 'refusal') return { outcome: 'refused' };
  return { outcome: stop === 'schema_enforcement_failed' ? 'malformed' : 'cut_short' };
}

type Counts = Pick<Usage, Extract<keyof Usage, `${string}_tokens`> | 'cache_creation'>;

export function tokensOf(usage: Counts): Use['tokens'] {
  const cacheWrite1h = usage.cache_creation?.ephemeral_1h_input_tokens;
  return {
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    cacheWrite: usage.cache_creation_input_tokens ?? 0,
    ...(cacheWrite1h ? { cacheWrite1h } : {}),
  };
}
