import type { Usage } from '@bloom/contracts';
import type { Attributes } from '@opentelemetry/api';
import { boundedLabel } from '../metrics/bounded-label.ts';
import { record } from '../metrics/recording.ts';
import { errorType, type Span, traced } from './spans.ts';

/** The conventions' names, where they have one. */
const PROVIDERS = new Map([
  ['claude-code', 'anthropic'],
  ['openai-compatible', 'openai'],
]);

export interface GenAiCall {
  operation: 'chat' | 'invoke_agent';
  provider: string;
  model?: string | undefined;
  agent?: string;
  /** When it aborts the call was stopped, and did not fail. */
  signal: AbortSignal;
}

/**
 * A model's call or an agent's turn, by OpenTelemetry's GenAI conventions. `work` tells `used` of
 * each model call. It is given no way to record a prompt or a reply.
 */
export function tracedGenAi<T>(
  { operation, provider, model, agent, signal }: GenAiCall,
  work: (used: (usage: Usage) => void, span: Span) => Promise<T>,
): Promise<T> {
  const labels = {
    'gen_ai.operation.name': operation,
    'gen_ai.provider.name': PROVIDERS.get(provider) ?? provider,
    'gen_ai.request.model': model && boundedLabel(model),
  };
  const attributes: Attributes = {
    ...labels,
    'gen_ai.request.model': model,
    'gen_ai.agent.name': agent,
    'bloom.provider': provider,
  };
  const name = `${operation} ${agent ?? model}`;

  return traced(name, { kind: 'client', attributes, signal }, async (span) => {
    const total = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
    let reported = false;
    function used({ model: answered, tokens }: Usage): void {
      reported = true;
      // The conventions count cached tokens as input too.
      total.input += tokens.input + tokens.cacheRead + tokens.cacheWrite;
      total.output += tokens.output;
      total.cacheRead += tokens.cacheRead;
      total.cacheWrite += tokens.cacheWrite;
      span.set({
        'gen_ai.response.model': answered,
        'gen_ai.usage.input_tokens': total.input,
        'gen_ai.usage.output_tokens': total.output,
        'gen_ai.usage.cache_read.input_tokens': total.cacheRead,
        'gen_ai.usage.cache_creation.input_tokens': total.cacheWrite,
      });
    }

    const began = performance.now();
    let failure: string | undefined;
    try {
      return await work(used, span);
    } catch (error) {
      if (!signal.aborted) failure = errorType(error);
      throw error;
    } finally {
      const seconds = (performance.now() - began) / 1000;
      record('gen_ai.client.operation.duration', seconds, { ...labels, 'error.type': failure });
      for (const type of reported ? (['input', 'output'] as const) : []) {
        record('gen_ai.client.token.usage', total[type], { ...labels, 'gen_ai.token.type': type });
      }
    }
  });
}
