import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request as plainRequest,
  type Server,
} from 'node:http';
import { request as secureRequest } from 'node:https';
import { pipeline } from 'node:stream';
import { stripHopByHop } from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import { agentFor } from '@bloom/network';

/** A web server outside the sandbox that programs reach through Bloom, which adds what signs in. */
export interface Relay {
  /** Its address. A request's path is put after this one's. */
  to: string;
  /** The headers to send on, or null to refuse the request. */
  headers: (request: IncomingMessage) => IncomingHttpHeaders | null;
}

/** It does not listen: hand it connections. */
export async function relayServer({ to, headers }: Relay): Promise<Server> {
  const [url, agent] = [new URL(to), await agentFor(to)];
  const send = url.protocol === 'https:' ? secureRequest : plainRequest;
  return createServer((request, response) => {
    const sent = request.url?.startsWith('/') ? headers(request) : null;
    if (!sent) return void response.writeHead(403).end('Bloom does not pass this request on.\n');
    const onward = send(url, {
      agent,
      method: request.method,
      path: url.pathname.replace(/\/$/, '') + request.url,
      headers: { ...stripHopByHop(sent), host: url.host },
    });
    onward.once('response', (answer) => {
      response.writeHead(answer.statusCode ?? 502, stripHopByHop(answer.headers)).flushHeaders();
      pipeline(answer, response, () => undefined);
    });
    // The client sees a broken connection, as it would with no relay, and retries as it would.
    onward.on('error', () => response.destroy());
    response.once('close', () => response.writableFinished || onward.destroy());
    request.pipe(onward);
  });
}
