import { type IncomingMessage, request as requestHttp } from 'node:http';
import { request as requestHttps } from 'node:https';
import { agentFor } from '@bloom/network';

export interface Transport {
  /** Connect to this socket, whatever the URL's host. */
  socketPath?: string;
  /** Gives the connection up after this long without a byte. */
  silenceMs?: number;
  signal?: AbortSignal;
}

const WITHOUT_BODY = [204, 205, 304];

/**
 * A `fetch` on `node:http`. Node's own reaches no socket and follows no proxy, refuses ports such as
 * 6000, and adds a tenth of a second to each command.
 */
export async function send(request: Request, { socketPath, silenceMs = 0, signal }: Transport) {
  const { url, method } = request;
  const agent = socketPath ? undefined : await agentFor(url);
  const headers = Object.fromEntries(request.headers);
  const options = { method, headers, agent, signal, socketPath, timeout: silenceMs };
  const body = await request.text();
  const answer = await new Promise<IncomingMessage>((resolve, reject) => {
    const sent = (url.startsWith('https:') ? requestHttps : requestHttp)(url, options, resolve);
    sent.on('timeout', () => {
      sent.destroy(Object.assign(new Error('it gave no answer'), { code: 'ETIMEDOUT' }));
    });
    sent.on('error', reject).end(body);
  });
  const status = answer.statusCode ?? 0;
  return new Response(WITHOUT_BODY.includes(status) ? null : answer, {
    status,
    headers: { 'content-type': answer.headers['content-type'] ?? '' },
  });
}
