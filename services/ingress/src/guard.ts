import cookie from '@fastify/cookie';
import { type Caller, isOperator } from '@bloom/access';
import {
  FROM_SANDBOX_HEADER,
  ProjectId,
  type Role,
  type Route,
  type RouteParams,
  TESTER_LOG,
} from '@bloom/contracts';
import type { ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { identify } from './access/identify.ts';
import { roleIn } from './access/membership.ts';
import { OpenStreams } from './access/open-streams.ts';
import { checkHostAndOrigin } from './access/origins.ts';
import type { Projection } from './projection.ts';

declare module 'fastify' {
  /** As in the table of routes. */
  interface FastifyContextConfig {
    open?: boolean;
    agents?: boolean;
    tester?: boolean;
    operator?: boolean;
    role?: Route['role'];
    stream?: boolean;
    unredacted?: boolean;
    /** The one route that an MCP token opens. */
    mcp?: boolean;
  }
}

type Gate = ServiceContext & { projection: Projection };

const RANK: Record<Role, number> = { viewer: 0, member: 1, owner: 2 };
const MAX_STREAMS = 200;

export const callerOf = (request: FastifyRequest) => request.getDecorator<Caller>('caller');

/** Whom a limit counts against: an account, or one turn of an agent. */
export const holderOf = (caller: Caller) =>
  caller.kind === 'agent' ? `job ${caller.job}` : `person ${caller.id}`;

/** Throws unless the caller has at least this role in a project. An agent has its own project alone. */
export async function checkRole(gate: Gate, caller: Caller, id: string, needed: Role) {
  const unknown = () => new HttpProblem(404, `There is no project ${JSON.stringify(id)}.`);
  if (!ProjectId.safeParse(id).success) throw unknown();
  if (caller.kind === 'agent') {
    if (id === caller.project) return;
    throw unknown();
  }
  const role = await roleIn(gate, caller.id, id);
  if (!role) throw unknown();
  if (RANK[role] >= RANK[needed]) return;
  const who = needed === 'owner' ? "the project's owner" : 'a member';
  throw new HttpProblem(403, `Only ${who} can do that, and you are a ${role}.`);
}

async function checkMembership(gate: Gate, caller: Caller, request: FastifyRequest) {
  const { id } = request.params as Partial<RouteParams>;
  const needed =
    request.routeOptions.config.role ?? (request.method === 'GET' ? 'viewer' : 'owner');
  if (id !== undefined) await checkRole(gate, caller, id, needed);
}

function checkKind(caller: Caller, { method, routeOptions: { config } }: FastifyRequest): void {
  const isTester = caller.kind === 'agent' && caller.task === TESTER_LOG;
  if (isTester && !config.tester) {
    throw new HttpProblem(403, 'The tester can only use `bloom check add` and `bloom check skip`.');
  }
  if (caller.kind === 'agent' && !isTester && !config.agents) {
    throw new HttpProblem(403, 'Only a person can do this. To ask one, use `bloom ask`.');
  }
  if (caller.kind === 'person' && caller.readOnly && (method !== 'GET' || config.unredacted)) {
    throw new HttpProblem(403, 'This token can only read. `bloom token create` makes another.');
  }
  if (config.operator && !isOperator(caller)) {
    throw new HttpProblem(403, "Only this Bloom's operator can do that.");
  }
}

const forAgentsAlone = () =>
  new HttpProblem(403, "A workspace reaches only the routes for agents, with its agent's token.");

async function admit(gate: Gate, request: FastifyRequest): Promise<Caller> {
  try {
    const caller = await identify(gate, request);
    if (request.is404) return caller;
    await checkMembership(gate, caller, request);
    checkKind(caller, request);
    return caller;
  } catch (cause) {
    if (cause instanceof HttpProblem) throw cause;
    throw new HttpProblem(503, 'Your access could not be checked. Try again.', { cause });
  }
}

/**
 * The one place where callers are checked, before any body is read. Unless its config says
 * otherwise a route is for people alone, and a write under `:id` for that project's owner, so one
 * that is added later is closed from the start.
 */
export async function guard(app: FastifyInstance, gate: Gate): Promise<void> {
  const streams = new OpenStreams(gate.log);
  app.addHook('onClose', (_, done) => {
    streams.close();
    done();
  });
  await app.register(cookie);
  app.decorateRequest('caller');
  app.addHook('onRequest', async (request, reply) => {
    const { open, stream } = request.routeOptions.config;
    checkHostAndOrigin(gate.env, request);
    const isFromSandbox = FROM_SANDBOX_HEADER in request.headers;
    if (open && isFromSandbox) throw forAgentsAlone();
    if (open) return;
    reply.header('cache-control', 'no-store');
    const admittedAt = streams.losses;
    const caller = await admit(gate, request);
    if (isFromSandbox && caller.kind !== 'agent') throw forAgentsAlone();
    request.setDecorator('caller', caller);
    if (!stream) return;

    const holder = holderOf(caller);
    if (!isOperator(caller) && streams.countOf(holder) >= MAX_STREAMS) {
      throw new HttpProblem(429, `A caller may hold ${MAX_STREAMS} streams open. Close one.`);
    }
    streams.add({ holder, reply, admit: () => admit(gate, request) }, admittedAt);
  });
}
