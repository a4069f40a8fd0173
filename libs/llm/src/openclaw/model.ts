import { GATEWAY_MODEL, JobFailure } from '@bloom/contracts';
import { z } from 'zod';
import { DEADLINE_MS } from '../deadline.ts';
import type { Model } from '../model.ts';
import { estimatedTokens, instructionsWith, promptOf } from '../plain-text.ts';
import { type Gateway, invokeLlmTask, nameOf, refusalIn } from './gateway.ts';

const TOOL_FAILED =
  'got no JSON from its model. It tells only its own log why: prose, a refused key or a limit, ' +
  'or a model that is unknown or needs llm.allowModelOverride.';

/** The gateway reports no usage, so every count is an estimate. */
export function openClawModel(gateway: Gateway, model: string): Model {
  return {
    async ask(request, { signal, spend, id }) {
      signal.throwIfAborted();
      // The tool's own `schema` is never shown to the model, and a reply that broke it would be
      // lost. In the prompt it is seen, and a wrong reply can go back with the reasons.
      const prompt = `${instructionsWith(request, z.toJSONSchema(request.schema))}\n\n${promptOf(request)}`;
      const args = { prompt, timeoutMs: DEADLINE_MS, ...(model !== GATEWAY_MODEL && { model }) };
      const charge = (reply = '') =>
        spend({ provider: 'openclaw', model, tokens: estimatedTokens(prompt, reply) });

      const answer = await invokeLlmTask(gateway, args, signal, id).catch(
        async (error: unknown) => {
          if (signal.aborted) await charge();
          throw error;
        },
      );
      const refusal = refusalIn(answer, gateway);
      if (refusal) throw new JobFailure(refusal);
      if (answer.result) {
        const { json } = answer.result.details;
        await charge(JSON.stringify(json));
        return { outcome: 'answered', json };
      }
      if (answer.error?.type !== 'tool_error') {
        throw new Error(`${nameOf(gateway)} answered with status ${answer.status}, and no result.`);
      }
      await charge();
      throw new Error(`${nameOf(gateway)} ${TOOL_FAILED}`);
    },
  };
}
