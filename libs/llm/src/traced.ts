import type { ModelChoice } from '@bloom/contracts';
import { tracedGenAi } from '@bloom/telemetry';
import type { Model } from './model.ts';

const FINISH_REASONS = {
  answered: 'stop',
  malformed: 'stop',
  cut_short: 'length',
  refused: 'content_filter',
  unfinished: 'tool_call',
  unsupported: 'error',
};

/** Makes each reply a span, with all the calls that led to it. */
export const tracedModel = (choice: ModelChoice, model: Model): Model => ({
  ask: (request, call) =>
    tracedGenAi({ operation: 'chat', ...choice, signal: call.signal }, async (used, span) => {
      span.set({ 'gen_ai.output.type': 'json' });
      const reply = await model.ask(request, {
        ...call,
        spend(usage) {
          used(usage);
          return call.spend(usage);
        },
      });
      span.set({ 'gen_ai.response.finish_reasons': [FINISH_REASONS[reply.outcome]] });
      return reply;
    }),
});
