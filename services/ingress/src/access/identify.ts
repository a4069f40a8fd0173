import {
  accountOfMcpToken,
  accountOfSession,
  authenticate,
  type Caller,
  csrfTokenOf,
  isAdmitted,
  OWNER,
  sameSecret,
} from '@bloom/access';
import { CSRF_HEADER } from '@bloom/contracts';
import type { ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { Environment } from '@bloom/settings';
import type { FastifyRequest } from 'fastify';
import { sessionCookie } from './cookies.ts';

/** The session that speaks for a request. A token, where there is one, speaks instead. */
export const sessionOf = (env: Environment, request: FastifyRequest) =>
  bearerOf(request) ? undefined : sessionCookie.read(env, request);

const bearerOf = ({ headers }: FastifyRequest) =>
  /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];

function requireNats({ log }: ServiceContext): void {
  if (!log.connected) throw new HttpProblem(503, 'NATS is away. Try again.');
}

async function byToken(
  context: ServiceContext,
  request: FastifyRequest,
  token: string,
): Promise<Caller> {
  // A secret read from a file ends in a newline, which no header can carry.
  const configured = context.env.BLOOM_TOKEN?.trim();
  if (configured && sameSecret(token, configured)) return OWNER;
  requireNats(context);
  const caller = await authenticate(context.log, token);
  if (caller) return caller;

  const { mcp } = request.routeOptions.config;
  const id = await accountOfMcpToken(context, token);
  if (id !== null && mcp) return { kind: 'person', id };
  if (id !== null) {
    throw new HttpProblem(
      401,
      'This token opens MCP alone. `bloom token create` makes one for the API.',
    );
  }
  const remedy = mcp
    ? ' `bloom mcp connect` prints the command that connects a client.'
    : " Make another on the dashboard's Account page.";
  throw new HttpProblem(
    401,
    `This token is not in force: it is wrong, expired, replaced or revoked.${remedy}`,
  );
}

async function bySession(context: ServiceContext, request: FastifyRequest): Promise<Caller> {
  const session = sessionOf(context.env, request);
  if (!session) {
    const where = "A local Bloom keeps the owner's in server.json, in BLOOM_HOME.";
    throw new HttpProblem(401, `Sign in, or send Authorization: Bearer <token>. ${where}`);
  }
  requireNats(context);
  const id = await accountOfSession(context.log, session);
  if (id === null) throw new HttpProblem(401, 'This session has ended. Sign in again.');
  // A browser sends the cookie whichever page asks it to.
  const proof = String(request.headers[CSRF_HEADER] ?? '');
  if (request.method !== 'GET' && !sameSecret(proof, csrfTokenOf(session))) {
    throw new HttpProblem(403, 'Send the csrfToken of GET /api/me as the header X-CSRF-Token.');
  }
  return { kind: 'person', id };
}

/** Who is calling. */
export async function identify(context: ServiceContext, request: FastifyRequest): Promise<Caller> {
  const token = bearerOf(request);
  const caller = await (token ? byToken(context, request, token) : bySession(context, request));
  if (caller.kind === 'agent' || (await isAdmitted(context, caller.id))) return caller;
  throw new HttpProblem(401, 'This Bloom no longer admits your account. Ask its operator.');
}
