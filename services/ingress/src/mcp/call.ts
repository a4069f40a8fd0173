import { randomUUID } from 'node:crypto';
import type { Caller } from '@bloom/access';
import {
  aggregates,
  type Commit,
  type McpRole,
  type Route,
  type RouteResponse,
  type Routes,
  routes,
} from '@bloom/contracts';
import { followLog, logEnd, type ServiceContext } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { checkRole } from '../guard.ts';
import type { Projection } from '../projection.ts';
import type { Params } from '../reads.ts';
import { withoutSecrets } from '../writes/agents-words.ts';
import { handlers, type Write, type WriteName } from '../writes/handlers.ts';
import { refusePastedSecrets } from '../writes/pasted-secrets.ts';

// How a tool reaches Bloom: through the routes' own handlers, reads and checks of membership.

export interface ToolCall extends ServiceContext {
  projection: Projection;
  caller: Caller;
  request: FastifyRequest;
  /** Aborts when the call is cancelled, or its client hangs up or loses its token. */
  signal: AbortSignal;
}

export const roleOf = (caller: Caller): McpRole => (caller.kind === 'agent' ? 'agent' : 'owner');

/** A write as the handlers take it. */
export const asWrite = <Body>(call: ToolCall, params: Params, body: Body, key?: string) =>
  ({ ...call, key: key ?? `mcp-${randomUUID()}`, params, body }) as Write<Body>;

/** What an agent writes is kept without the secrets that it can read. */
export const cleaned = async <T extends object>(call: ToolCall, words: T): Promise<T> =>
  call.caller.kind === 'agent' ? ((await withoutSecrets(call, call.caller, words)) as T) : words;

export async function write<N extends WriteName>(
  call: ToolCall,
  name: N,
  params: Params,
  body: z.input<Routes[N]['body']>,
  key?: string,
): Promise<RouteResponse<N>> {
  const route: Route = routes[name];
  if (params.id !== undefined) await checkRole(call, call.caller, params.id, route.role ?? 'owner');
  if (call.caller.kind === 'person')
    await refusePastedSecrets(call, { account: call.caller.id, project: params.id }, body);
  const parsed = route.body?.safeParse(await cleaned(call, body as object));
  if (parsed?.error)
    throw new HttpProblem(422, parsed.error.issues.map(({ message }) => `${message}.`).join(' '));
  const handle = handlers[name] as (write: Write<unknown>) => Promise<RouteResponse<N>>;
  return handle(asWrite(call, params, parsed?.data, key));
}

/** A project's commits after a position, until the call ends or the time is up. */
export async function* commitsOf(
  call: ToolCall,
  project: string,
  after: number,
  forMs: number,
): AsyncGenerator<Commit> {
  // A timer of its own: `AbortSignal.any` does not keep an `AbortSignal.timeout` alive.
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(), forMs);
  try {
    const signal = AbortSignal.any([call.signal, timeUp.signal]);
    for await (const commit of followLog(call.log, { after, signal })) {
      if (commit.aggregate === aggregates.project(project)) yield commit;
    }
  } finally {
    clearTimeout(timer);
  }
}

/** Looks again at each of a project's commits until it `isSettled`, and gives the last look anyway. */
export async function settled<T>(
  call: ToolCall,
  project: string,
  look: () => Promise<T>,
  isSettled: (seen: T) => boolean,
  forMs = 30_000,
): Promise<T> {
  const { position } = await logEnd(call.log);
  let seen = await look();
  if (isSettled(seen)) return seen;
  const commits = commitsOf(call, project, position, forMs);
  try {
    while (!isSettled(seen) && !(await commits.next()).done) seen = await look();
    return seen;
  } finally {
    await commits.return(undefined);
  }
}
