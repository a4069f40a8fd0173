import { type Options, query, type SDKMessage } from '@anthropic-ai/claude-agent-sdk';
import { JobFailure, type Tokens } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import { z } from 'zod';
import { tokensOf, unusableReply } from '../messages-api.ts';
import type { Model, ModelReply, ModelRequest } from '../model.ts';
import { claudeCodeFailure } from './failure.ts';
import { ownersVariables, type Payer, payerVariables } from './payer.ts';

const DEADLINE_MS = 30 * 60_000;

interface Setting {
  model: string;
  env: Environment;
  payer: Payer;
}

/** Claude Code as a bare model: no tools, settings, memory or saved session. */
export function claudeCodeModel(setting: Setting): Model {
  return {
    async ask(request, { signal, spend }) {
      signal.throwIfAborted();
      const abortController = new AbortController();
      const ending = AbortSignal.any([signal, AbortSignal.timeout(DEADLINE_MS)]);
      ending.addEventListener('abort', () => abortController.abort(ending.reason));
      const run = query({
        prompt: [request.background, request.prompt].filter(Boolean).join('\n\n'),
        options: { ...optionsFor(setting, request), abortController },
      });

      const calls: Tokens[] = [];
      try {
        for await (const message of run) {
          count(calls, message);
          const reply = replyIn(message);
          if (reply) return reply;
        }
        throw new Error('Claude Code ended without a reply.');
      } finally {
        run.close();
        for (const tokens of calls) {
          await spend({ provider: 'claude-code', model: setting.model, tokens });
        }
      }
    },
  };
}

function optionsFor({ model, env, payer }: Setting, request: ModelRequest): Options {
  const schema = z.toJSONSchema(request.schema, { target: 'draft-7' });
  return {
    model,
    systemPrompt: request.instructions,
    outputFormat: { type: 'json_schema', schema },
    tools: [],
    settingSources: [],
    strictMcpConfig: true,
    persistSession: false,
    // Otherwise an `@path` in a repo's text would attach that file, and a leading `/` run a command.
    verbatimPrompts: true,
    includePartialMessages: true,
    maxTurns: 2,
    cwd: '/',
    env: {
      ...ownersVariables(env),
      ...payerVariables(payer, env),
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      ENABLE_TOOL_SEARCH: 'false',
      // Enough to renew an expired token. The job queue does the rest of the retrying.
      CLAUDE_CODE_MAX_RETRIES: '1',
    },
  };
}

/** Counts from the stream, as a run that is stopped early never gives its totals. */
function count(calls: Tokens[], message: SDKMessage): void {
  if (message.type !== 'stream_event') return;
  const { event } = message;
  const current = calls.at(-1);
  if (event.type === 'message_delta' && current) current.output = event.usage.output_tokens;
  if (event.type === 'message_start') calls.push(tokensOf(event.message.usage));
}

/** Null while the run should go on. */
function replyIn(message: SDKMessage): ModelReply | null {
  const failure = claudeCodeFailure(message);
  if (failure) {
    throw failure.kind === 'environment' ? new Error(failure.message) : new JobFailure(failure);
  }
  if (message.type === 'stream_event' && message.event.type === 'message_delta') {
    // Left alone, Claude Code would go on from a broken reply, at a cost and out of our sight.
    return unusableReply(message.event.delta.stop_reason);
  }
  if (message.type !== 'result') return null;
  if (message.subtype === 'error_during_execution') {
    throw new Error(`Claude Code failed: ${message.errors.join('; ')}`);
  }
  if (message.subtype !== 'success') return { outcome: 'malformed' };
  if (message.is_error) {
    const said = `Claude Code rejected the request: ${message.result}`;
    throw new JobFailure({ kind: 'setup', message: said });
  }
  const json = message.structured_output;
  return json === undefined ? { outcome: 'malformed' } : { outcome: 'answered', json };
}
