import type { Failure } from '@bloom/contracts';
import { APIError } from 'openai';
import { limitFailure, retryAfter } from '../limit.ts';

/** Null for what may pass by itself: the network, a timeout, a server that is failing or loading. */
export function openAiFailure(
  error: unknown,
  model: string,
  host: string,
  now = Date.now(),
): Failure | null {
  if (!(error instanceof APIError)) return null;
  const { status, headers, code, message: said } = error as APIError;

  // OpenAI reports an empty account with the status of a rate limit.
  if (status === 402 || code === 'insufficient_quota') {
    return { kind: 'credential', message: `${host} cannot bill this API key: ${said}` };
  }
  if (status === 429) {
    const reset = retryAfter(headers?.get('retry-after'), now);
    return limitFailure(`The limit of ${host} was reached: ${said}`, reset, now);
  }
  if (status === 401 || status === 403) {
    const remedy = 'Restart Bloom with a working BLOOM_LLM_API_KEY or OPENAI_API_KEY.';
    return { kind: 'credential', message: `${host} refused the API key (${said}). ${remedy}` };
  }
  if (status === 404) {
    const remedy = "Check the model's name, and the base URL, which usually ends in /v1.";
    return { kind: 'setup', message: `${host} has no model ${model} (${said}). ${remedy}` };
  }
  if (status === undefined || status === 408 || status === 409 || status >= 500) return null;
  return { kind: 'setup', message: `${host} rejected the request to ${model}: ${said}` };
}
