import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Turn } from '../engineer.ts';

/** A key can do more than call a model: read stored files and batches, or make other keys. */
const MODEL_CALL = new RegExp(
  `^(?:${[
    'POST (?:/v1)?/(?:messages(?:/count_tokens)?|(?:chat/)?completions|responses(?:/compact)?|embeddings)',
    'POST (?:/v1(?:beta)?)?/models/\\w[\\w.-]*:(?:(?:streamG|g)enerateContent|countTokens)',
    'GET (?:/v1(?:beta)?)?/models(?:/\\w[\\w.-]*)?',
  ].join('|')})(?:\\?|$)`,
);

const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key'];

type Request = Pick<IncomingMessage, 'method' | 'url' | 'headers'>;

/** The request's headers with keys in place of their stand-ins, or null for any other request. */
export function withKeys(
  request: Request,
  keys: readonly string[],
  standInOf: (key: string) => string,
) {
  if (!MODEL_CALL.test(`${request.method} ${request.url}`)) return null;
  const signed: IncomingHttpHeaders = {};
  for (const name of KEY_HEADERS) {
    for (const key of keys) {
      if (request.headers[name] === standInOf(key)) signed[name] = key;
      if (request.headers[name] === `Bearer ${standInOf(key)}`) signed[name] = `Bearer ${key}`;
    }
  }
  return Object.keys(signed).length > 0 ? { ...request.headers, ...signed } : null;
}

/** Made-up keys for one turn's programs, which Bloom replaces on the way out. */
export function standInsFor(turn: Pick<Turn, 'network'>) {
  const made = new Map<string, string>();
  function key(real: string): string {
    const standIn = made.get(real) ?? `stand-in-${randomBytes(24).toString('hex')}`;
    made.set(real, standIn);
    return standIn;
  }
  return {
    key,
    /** An address in the sandbox where the stand-ins work as these keys do at `to`, for model calls alone. */
    url: (to: string, ...keys: string[]) =>
      turn.network.relay({ to, headers: (request) => withKeys(request, keys, key) }),
  };
}
