import { ProjectId } from '@bloom/contracts';
import { type Origin, originIn, record, startSpan, within } from '@bloom/telemetry';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const PROBES = new Set(['/healthz', '/readyz', '/metrics']);

function originOf({ headers, params }: FastifyRequest): Origin {
  const { id, task } = (params ?? {}) as { id?: string; task?: string };
  const project = ProjectId.safeParse(id).data;
  const { traceparent } = originIn({ get: (name) => headers[name] });
  return { traceparent, project, task: project && task?.slice(0, 200) };
}

/** Makes each request a span, named by its route: a path or a query may hold a secret. */
export function observeRequests(app: FastifyInstance, service: string): void {
  const origins = new WeakMap<FastifyRequest, Origin>();

  app.addHook('onRequest', (request, { raw: response }, done) => {
    const { url: route, config } = request.routeOptions;
    if (route && PROBES.has(route)) return done();
    const labels = { 'http.request.method': request.method, 'http.route': route };
    const name = route ? `${request.method} ${route}` : request.method;
    const span = startSpan(name, { kind: 'server', from: originOf(request), attributes: labels });
    const began = performance.now();

    response.once('close', () => {
      const status = response.headersSent ? response.statusCode : undefined;
      const answer = { 'http.response.status_code': status };
      span.set(answer);
      if (status && status >= 500) span.fail(String(status));
      span.end();
      if ('stream' in config && config.stream) return;
      const seconds = (performance.now() - began) / 1000;
      const all = { 'bloom.service': service, ...labels, ...answer };
      record('http.server.request.duration', seconds, all);
    });
    origins.set(request, span.origin);
    within(span.origin, done);
  });

  // The body arrives by the socket's events, which know nothing of the request's scope.
  app.addHook('preValidation', (request, _, done) => within(origins.get(request) ?? {}, done));
}
