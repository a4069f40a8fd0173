import { APIError } from '@anthropic-ai/sdk';
import type { Failure } from '@bloom/contracts';
import { z } from 'zod';
import { limitFailure, retryAfter, spendingLimitReset } from '../limit.ts';

const Body = z.object({ error: z.object({ type: z.string(), message: z.string() }) });

/** Null for what may pass by itself: the network, a timeout, an overloaded or failing server. */
export function anthropicFailure(error: unknown, model: string, now = Date.now()): Failure | null {
  if (!(error instanceof APIError)) return null;
  const { status, headers, error: body } = error as APIError;
  // An error in mid-stream has a type and no status; one from a proxy has only a status.
  const { type, message: said = error.message } = Body.safeParse(body).data?.error ?? {};

  const spendingReset = spendingLimitReset(said);
  if (status === 429 || type === 'rate_limit_error' || spendingReset) {
    const reset = spendingReset ?? retryAfter(headers?.get('retry-after'), now);
    return limitFailure(`Anthropic's limit was reached: ${said}`, reset, now);
  }
  if (status === 401 || status === 403) {
    const remedy = 'Restart Bloom with a working ANTHROPIC_API_KEY.';
    return { kind: 'credential', message: `Anthropic refused the API key (${said}). ${remedy}` };
  }
  if (status === 402 || /credit balance/i.test(said)) {
    return { kind: 'credential', message: `Anthropic cannot bill this API key: ${said}` };
  }
  if (status === 404) {
    const remedy = 'Check BLOOM_LLM_MODEL, and the base URL if you set one.';
    return { kind: 'setup', message: `Anthropic has no model ${model} (${said}). ${remedy}` };
  }
  if (status === undefined || status === 408 || status === 409 || status >= 500) return null;
  return { kind: 'setup', message: `Anthropic rejected the request to ${model}: ${said}` };
}
