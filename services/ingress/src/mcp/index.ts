import { randomUUID } from 'node:crypto';
import { MCP_PATH, MCP_ROLE_HEADER } from '@bloom/contracts';
import type { ServiceContext } from '@bloom/event-log';
import { hangUpSignal, HttpProblem } from '@bloom/http';
import type { FastifyInstance } from 'fastify';
import { callerOf } from '../guard.ts';
import type { Projection } from '../projection.ts';
import { roleOf } from './call.ts';
import { serveOnSocket } from './socket.ts';

/** Streamable HTTP. Nothing is kept between requests, so any replica takes any, restarted or not. */
export function serveMcp(app: FastifyInstance, context: ServiceContext, projection: Projection) {
  const running = new Set<Promise<unknown>>();
  // A call that is cut still has its question to withdraw.
  app.addHook('onClose', () => Promise.allSettled(running));
  function track<T>(work: Promise<T>): Promise<T> {
    running.add(work);
    return work.finally(() => running.delete(work));
  }

  const options = { config: { mcp: true, agents: true, stream: true }, schema: { hide: true } };
  app.post(MCP_PATH, options, async (request, reply) => {
    const caller = callerOf(request);
    const { [MCP_ROLE_HEADER]: expected, 'mcp-session-id': given } = request.headers;
    if (expected !== undefined && expected !== roleOf(caller)) {
      const remedy = 'Mend or unset BLOOM_BRIDGE_ROLE.';
      throw new HttpProblem(403, `This token has the role ${roleOf(caller)}. ${remedy}`);
    }
    // It only tells one client's requests from another's, for cancelling.
    const session = String(given ?? randomUUID());
    if (given === undefined) reply.raw.setHeader('mcp-session-id', session);
    // The SDK is slow to load, and many a Bloom never needs it.
    const { exchange } = await import('./exchange.ts');
    const call = { ...context, projection, caller, request, signal: hangUpSignal(reply) };
    await exchange(call, { session, response: reply.hijack().raw, track });
  });
  app.route({
    ...options,
    method: ['GET', 'DELETE'],
    url: MCP_PATH,
    handler(_, reply) {
      reply.header('allow', 'POST');
      throw new HttpProblem(405, 'Send MCP messages by POST. Bloom keeps no session to stream.');
    },
  });

  const { BLOOM_BRIDGE_SOCKET: socket } = context.env;
  if (socket !== undefined) serveOnSocket(app, socket);
}
