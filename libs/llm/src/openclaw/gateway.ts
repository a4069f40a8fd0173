import { type IncomingMessage, request as http } from 'node:http';
import { request as https } from 'node:https';
import { type Failure, JobFailure } from '@bloom/contracts';
import { agentFor } from '@bloom/network';
import type { Environment } from '@bloom/settings';
import { z } from 'zod';
import { limitFailure, retryAfter } from '../limit.ts';

const DEFAULT_URL = 'http://127.0.0.1:18789';
/** The gateway's own limit on a request, which is also more than any reply needs. */
const MAX_BYTES = 2 * 1024 * 1024;

const Body = z.object({
  result: z
    .object({ details: z.object({ json: z.unknown() }) })
    .optional()
    .catch(undefined),
  error: z.object({ type: z.string().optional(), message: z.string() }).optional().catch(undefined),
});

export interface Answer extends z.infer<typeof Body> {
  status: number;
  retryAfter: string | undefined;
}

export interface Gateway {
  url: string;
  token: string;
}

export function gatewayOf(env: Environment): Gateway | null {
  const { OPENCLAW_GATEWAY_URL: url = DEFAULT_URL, OPENCLAW_GATEWAY_TOKEN: token } = env;
  return token ? { url, token } : null;
}

export const nameOf = ({ url }: Gateway) => `The OpenClaw gateway at ${new URL(url).host}`;

/** Not `fetch`, which waits five minutes for headers: the gateway sends none until the model ends. */
export async function send(
  gateway: Gateway,
  path: string,
  signal: AbortSignal,
  body?: string,
): Promise<Answer> {
  const url = new URL(path, gateway.url.replace(/\/?$/, '/'));
  const post = {
    method: 'POST',
    headers: { authorization: `Bearer ${gateway.token}`, 'content-type': 'application/json' },
  };
  const agent = (await agentFor(url)) ?? false;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = url.protocol === 'https:' ? https : http;
    request(url, { signal, agent, ...(body !== undefined && post) }, resolve)
      .on('error', (cause) =>
        reject(
          new Error(`${nameOf(gateway)} does not answer (${cause.message}). Is it running?`, {
            cause,
          }),
        ),
      )
      .end(body);
  });

  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += String(chunk);
    if (text.length > MAX_BYTES) throw new Error(`${nameOf(gateway)} sent more than 2 MB.`);
  }
  return {
    status: response.statusCode ?? 0,
    retryAfter: response.headers['retry-after'],
    ...bodyOf(text),
  };
}

/** A proxy, or a server that is no gateway, may answer with anything. */
function bodyOf(text: string): z.infer<typeof Body> {
  try {
    return Body.parse(JSON.parse(text));
  } catch {
    return {};
  }
}

/** `llm-task` is the only tool that Bloom invokes. Its model has no tools and no history. */
export async function invokeLlmTask(
  gateway: Gateway,
  args: object,
  signal: AbortSignal,
  id?: string,
): Promise<Answer> {
  const body = JSON.stringify({ tool: 'llm-task', args, idempotencyKey: id });
  if (Buffer.byteLength(body) > MAX_BYTES) {
    const message =
      'The request is larger than the 2 MB that the OpenClaw gateway takes. Shorten it, or use another provider.';
    throw new JobFailure({ kind: 'setup', message });
  }
  return send(gateway, 'tools/invoke', signal, body);
}

/** Null where the gateway took the request, or may take it later. */
export function refusalIn(answer: Answer, gateway: Gateway, now = Date.now()): Failure | null {
  const { status, error } = answer;
  const [name, said] = [nameOf(gateway), error?.message ?? `status ${status}`];
  if (status === 200 || status === 408 || status >= 500) return null;
  if (status === 429)
    return limitFailure(
      `${name} is at its limit: ${said}`,
      retryAfter(answer.retryAfter, now),
      now,
    );
  if (status === 401) {
    const remedy = 'Restart Bloom with its gateway.auth.token as OPENCLAW_GATEWAY_TOKEN.';
    return { kind: 'credential', message: `${name} refused the token. ${remedy}` };
  }
  if (status === 404) {
    const remedy =
      'In its config, set plugins.entries.llm-task.enabled, and add "llm-task" to tools.alsoAllow.';
    return { kind: 'setup', message: `${name} does not offer the llm-task tool. ${remedy}` };
  }
  return { kind: 'setup', message: `${name} rejected the request: ${said}` };
}
