import type { ModelUsage, SDKMessage } from '@anthropic-ai/claude-agent-sdk';
import type { Usage } from '@bloom/contracts';
import type { Turn } from '../engineer.ts';

export type Totals = Record<string, ModelUsage>;

type Tokens = Required<Usage['tokens']>;

interface ApiUsage {
  input_tokens?: number | null;
  output_tokens?: number | null;
  cache_read_input_tokens?: number | null;
  cache_creation_input_tokens?: number | null;
  cache_creation?: { ephemeral_1h_input_tokens: number } | null;
}

const NONE: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0 };

/**
 * Reports each model call once, as it ends. Claude Code streams only the main agent's. Those of
 * subagents, hooks and summaries are found in its totals, which cover the whole session.
 */
export function meterFor(spend: Turn['spend']) {
  let open: { model: string; tokens: Tokens } | undefined;
  let mainModel = '';
  const reported = new Map<string, Tokens>();
  /** Totals that came in the middle of a streamed call, which they may or may not include. */
  let held: [before: Totals, after: Totals] | undefined;

  function report(model: string, tokens: Tokens) {
    const { cacheWrite1h, ...plain } = tokens;
    spend({ provider: 'claude-code', model, tokens: cacheWrite1h > 0 ? tokens : plain });
    reported.set(model, plus(reported.get(model) ?? NONE, tokens));
  }

  /** Also for the end of a run, since a call that is cut off has been paid for. */
  function flush() {
    if (open) report(open.model, open.tokens);
    open = undefined;
    if (held) catchUp(...held);
  }

  function count(message: SDKMessage) {
    if (message.type === 'system' && message.subtype === 'init') mainModel = message.model;
    if (message.type !== 'stream_event' || message.parent_tool_use_id) return;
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

  /** Reports what the totals have gained in this run, beyond what has been reported. */
  function catchUp(before: Totals, after: Totals) {
    held = open && [before, after];
    if (open) return;
    // The API may answer under another name than the one that was asked for, and that totals use.
    const nameInTotals = (name: string) => (name in after ? name : mainModel);
    if (![...reported.keys()].every((name) => nameInTotals(name) in after)) return;
    for (const model of Object.keys(after)) {
      const known = [...reported]
        .filter(([name]) => nameInTotals(name) === model)
        .reduce((sum, [, tokens]) => plus(sum, tokens), tokensOf(before[model]));
      const tokens = minus(tokensOf(after[model]), known);
      if (Object.values(tokens).some(Boolean)) report(model, tokens);
    }
  }

  return { count, catchUp, flush };
}

/** A subagent has made a model call, or is about to make its next. */
export const isFromSubagent = (message: SDKMessage) =>
  message.type === 'system'
    ? message.subtype === 'task_progress' || message.subtype === 'task_notification'
    : (message.type === 'assistant' || message.type === 'user') && !!message.parent_tool_use_id;

const updated = (tokens: Tokens, usage: ApiUsage): Tokens => ({
  input: usage.input_tokens ?? tokens.input,
  output: usage.output_tokens ?? tokens.output,
  cacheRead: usage.cache_read_input_tokens ?? tokens.cacheRead,
  cacheWrite: usage.cache_creation_input_tokens ?? tokens.cacheWrite,
  cacheWrite1h: usage.cache_creation?.ephemeral_1h_input_tokens ?? tokens.cacheWrite1h,
});

const tokensOf = (usage: ModelUsage | undefined): Tokens => ({
  input: usage?.inputTokens ?? 0,
  output: usage?.outputTokens ?? 0,
  cacheRead: usage?.cacheReadInputTokens ?? 0,
  cacheWrite: usage?.cacheCreationInputTokens ?? 0,
  cacheWrite1h: usage?.cacheCreationEphemeral1hInputTokens ?? 0,
});

const combine = (a: Tokens, b: Tokens, by: (a: number, b: number) => number): Tokens => ({
  input: by(a.input, b.input),
  output: by(a.output, b.output),
  cacheRead: by(a.cacheRead, b.cacheRead),
  cacheWrite: by(a.cacheWrite, b.cacheWrite),
  cacheWrite1h: by(a.cacheWrite1h, b.cacheWrite1h),
});

const minus = (a: Tokens, b: Tokens) => combine(a, b, (x, y) => Math.max(0, x - y));
const plus = (a: Tokens, b: Tokens) => combine(a, b, (x, y) => x + y);
