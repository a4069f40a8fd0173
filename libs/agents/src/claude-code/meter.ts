import type { ModelUsage, SDKMessage } from '@anthropic-ai/claude-agent-sdk';
import type { Tokens } from '@bloom/contracts';
import type { Turn } from '../engineer.ts';

type Totals = Record<string, ModelUsage>;

interface ApiUsage {
  input_tokens?: number | null;
  output_tokens?: number | null;
  cache_read_input_tokens?: number | null;
  cache_creation_input_tokens?: number | null;
}

const NONE: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/**
 * Reports each model call once, as it ends. Claude Code's own totals come only with a result, and
 * cover the whole session; they serve to find the calls that it does not stream, such as summaries.
 */
export function meterFor(spend: Turn['spend']) {
  let open: { model: string; tokens: Tokens } | undefined;
  let streamed = NONE;

  /** Also for the end of a run, since a call that is cut off has been paid for. */
  function flush() {
    if (!open) return;
    spend({ provider: 'claude-code', ...open });
    streamed = combine(streamed, open.tokens, (a, b) => a + b);
    open = undefined;
  }

  function count(message: SDKMessage) {
    if (message.type !== 'stream_event') return;
    const { event } = message;
    if (event.type === 'message_start') {
      flush();
      open = { model: event.message.model, tokens: updated(NONE, event.message.usage) };
    } else if (event.type === 'message_delta' && open) {
      open.tokens = updated(open.tokens, event.usage);
    } else if (event.type === 'message_stop') {
      flush();
    }
  }

  /** Every streamed call is `model`'s, under whatever name the API gave it. */
  function settle(model: string, before: Totals, after: Totals) {
    flush();
    if (!(model in after)) return;
    for (const name of Object.keys(after)) {
      const inRun = minus(tokensOf(after[name]), tokensOf(before[name]));
      const tokens = name === model ? minus(inRun, streamed) : inRun;
      if (Object.values(tokens).some(Boolean))
        spend({ provider: 'claude-code', model: name, tokens });
    }
  }

  return { count, settle, flush };
}

const updated = (tokens: Tokens, usage: ApiUsage): Tokens => ({
  input: usage.input_tokens ?? tokens.input,
  output: usage.output_tokens ?? tokens.output,
  cacheRead: usage.cache_read_input_tokens ?? tokens.cacheRead,
  cacheWrite: usage.cache_creation_input_tokens ?? tokens.cacheWrite,
});

const tokensOf = (usage: ModelUsage | undefined): Tokens => ({
  input: usage?.inputTokens ?? 0,
  output: usage?.outputTokens ?? 0,
  cacheRead: usage?.cacheReadInputTokens ?? 0,
  cacheWrite: usage?.cacheCreationInputTokens ?? 0,
});

const combine = (a: Tokens, b: Tokens, by: (a: number, b: number) => number): Tokens => ({
  input: by(a.input, b.input),
  output: by(a.output, b.output),
  cacheRead: by(a.cacheRead, b.cacheRead),
  cacheWrite: by(a.cacheWrite, b.cacheWrite),
});

const minus = (a: Tokens, b: Tokens) => combine(a, b, (x, y) => Math.max(0, x - y));
