import { authenticate, type Caller, OWNER, sameSecret } from '@bloom/access';
import { ProjectId, type RouteParams } from '@bloom/contracts';
import type { ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { FastifyInstance, FastifyRequest } from 'fastify';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Needs no token. */
    open?: boolean;
    /** Takes an agent's token, within its own project. */
    agents?: boolean;
  }
}

export const callerOf = (request: FastifyRequest) => request.getDecorator<Caller>('caller');

async function identify({ env, log }: ServiceContext, request: FastifyRequest): Promise<Caller> {
  const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (!token) {
    const where = "A local Bloom keeps the owner's in server.json, in BLOOM_HOME.";
    throw new HttpProblem(401, `Send a token, as Authorization: Bearer <token>. ${where}`);
  }
  // A secret read from a file ends in a newline, which no header can carry.
  const configured = env.BLOOM_TOKEN?.trim();
  if (configured && sameSecret(token, configured)) return OWNER;

  if (!log.connected) throw new HttpProblem(503, 'NATS is away. Try again.');
  const caller = await authenticate(log, token).catch((cause: unknown) => {
    throw new HttpProblem(503, 'The token could not be checked. Try again.', { cause });
  });
  if (caller) return caller;
  throw new HttpProblem(401, 'This token is not in force: it is wrong, replaced or revoked.');
}

function admit(caller: Caller, request: FastifyRequest): void {
  const { id } = request.params as Partial<RouteParams>;
  const isAgent = caller.kind === 'agent';
  if (
    id !== undefined &&
    (!ProjectId.safeParse(id).success || (isAgent && id !== caller.project))
  ) {
    throw new HttpProblem(404, `There is no project ${JSON.stringify(id)}.`);
  }
  if (isAgent && !request.routeOptions.config.agents && !request.is404) {
    throw new HttpProblem(403, 'Only a person can do this. To ask one, use `bloom ask`.');
  }
}

/**
 * The one place where tokens are checked, before any body is read. A route is for people alone
 * unless its config says otherwise, so one that is added later is closed from the start.
 */
export function guard(app: FastifyInstance, context: ServiceContext): void {
  app.decorateRequest('caller');
  app.addHook('onRequest', async (request) => {
    if (request.routeOptions.config.open) return;
    const caller = await identify(context, request);
    admit(caller, request);
    request.setDecorator('caller', caller);
  });
}
