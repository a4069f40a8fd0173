import { randomUUID } from 'node:crypto';
import { OWNER } from '@bloom/access';
import { type Route, type RouteName, type RouteParams, routes } from '@bloom/contracts';
import type { ServiceContext } from '@bloom/event-log';
import { createServer, HttpProblem } from '@bloom/http';
import { PROMETHEUS_TEXT, scrape } from '@bloom/telemetry';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { serveDashboard } from './dashboard.ts';
import type { Call, OwnName } from './accounts/call.ts';
import { ownHandlers } from './accounts/handlers.ts';
import { IdentityProvider } from './accounts/provider.ts';
import { serveSignIn } from './accounts/sign-in.ts';
import { serveChats } from './chat/index.ts';
import { receiveGitHubWebhooks } from './github/webhook.ts';
import { callerOf, guard } from './guard.ts';
import { bodyLimitOf, limitRequests } from './limits.ts';
import { serveMcp } from './mcp/index.ts';
import { describeApi, schemaOf } from './openapi.ts';
import type { Projection } from './projection.ts';
import { withoutSecrets } from './writes/agents-words.ts';
import { handlers, type Write, type WriteName } from './writes/handlers.ts';
import { keyFor } from './writes/idempotency.ts';
import { refusePastedSecrets } from './writes/pasted-secrets.ts';

const isWrite = (name: RouteName): name is WriteName => name in handlers;
const isOwn = (name: RouteName): name is OwnName => name in ownHandlers;

/** Bloom's one public port. Every route of the API comes from the `routes` table. */
export async function publicServer(
  context: ServiceContext,
  projection: Projection,
): Promise<FastifyInstance> {
  const { log } = context;
  const app = createServer('ingress', context.logger, context.env.BLOOM_TRUSTED_PROXIES);
  const provider = IdentityProvider.of(context.env);
  await guard(app, { ...context, projection });
  await limitRequests(app);
  await describeApi(app);
  serveSignIn(app, context, provider);
  serveDashboard(app, projection);
  await receiveGitHubWebhooks(app, context);
  await serveChats(app, context, projection);
  serveMcp(app, context, projection);

  const probe = (summary: string) => ({
    config: { open: true, rateLimit: false as const },
    schema: { summary, security: [] },
  });
  app.get('/healthz', probe('Is the process alive?'), () => ({ status: 'ok' }));
  app.get('/readyz', probe('Can it take writes and serve reads?'), async () => {
    if (!log.connected) throw new HttpProblem(503, 'NATS is away.');
    if (!(await projection.isReady(OWNER))) throw new HttpProblem(503, 'projection is not ready.');
    return { status: 'ok' };
  });
  app.get('/metrics', { config: { operator: true }, schema: { hide: true } }, async (_, reply) =>
    reply.type(PROMETHEUS_TEXT).send(await scrape()),
  );

  async function write(name: WriteName, request: FastifyRequest) {
    const handle = handlers[name] as (write: Write<unknown>) => Promise<unknown>;
    const caller = callerOf(request);
    const params = request.params as RouteParams;
    if (caller.kind === 'person')
      await refusePastedSecrets(context, { account: caller.id, project: params.id }, request.body);
    const key = await keyFor(log, caller, name, request);
    const body =
      caller.kind === 'agent' ? await withoutSecrets(context, caller, request.body) : request.body;
    return handle({ ...context, projection, caller, key, params, body });
  }

  /** These keep no fingerprint of a body, which may be a secret. */
  async function answer(name: OwnName, request: FastifyRequest, reply: FastifyReply) {
    const handle = ownHandlers[name] as (call: Call) => Promise<unknown>;
    const { body, params } = request as { body: unknown; params: RouteParams };
    const asked = { caller: callerOf(request), key: `http-${randomUUID()}`, params, body };
    return handle({ ...context, ...asked, projection, provider, request, reply });
  }

  const passOn = (request: FastifyRequest, reply: FastifyReply) =>
    projection.passOn(callerOf(request), request, reply);

  for (const [name, route] of Object.entries(routes) as [RouteName, Route][]) {
    const { open, agents, tester, operator, role, stream, unredacted } = route;
    app.route({
      method: route.method,
      url: route.path,
      schema: schemaOf(name, route),
      bodyLimit: bodyLimitOf(name),
      config: { open, agents, tester, operator, role, stream, unredacted },
      handler(request, reply) {
        if (isOwn(name)) return answer(name, request, reply);
        return isWrite(name) ? write(name, request) : passOn(request, reply);
      },
    });
  }
  return app;
}
