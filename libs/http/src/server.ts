import Fastify, {
  type FastifyBaseLogger,
  type FastifyInstance,
  type FastifyReply,
  LogController,
} from 'fastify';
import { validatorCompiler } from 'fastify-type-provider-zod';
import { observeRequests } from './observing.ts';
import { answerWithProblems, HttpProblem } from './problems.ts';

function unused(): never {
  throw new Error('Every route is checked by Zod');
}

/** A server whose routes take Zod schemas, and whose every error is a problem document. */
export function createServer(
  service: string,
  logger: FastifyBaseLogger,
  trustedProxies: string[] = [],
): FastifyInstance {
  const app = Fastify({
    loggerInstance: logger,
    logController: new LogController({ disableRequestLogging: true }),
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    exposeHeadRoutes: false,
    return503OnClosing: false,
    requestTimeout: 120_000,
    frameworkErrors: answerWithProblems,
    // Room for a task id of 200 characters in any script, percent-encoded.
    routerOptions: { maxParamLength: 2400 },
    // Or Fastify would load Ajv and its own serialiser, which the two set below replace.
    schemaController: { compilersFactory: { buildValidator: unused, buildSerializer: unused } },
  });
  observeRequests(app, service);
  app.setValidatorCompiler(validatorCompiler);
  // Handlers are typed from the same schemas, so a response is not checked again.
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));
  app.setErrorHandler(answerWithProblems);
  app.setNotFoundHandler(() => {
    throw new HttpProblem(404, 'There is no such route. GET /api/openapi.json lists them.');
  });
  return app;
}

/** Lets requests under way finish for up to `graceMs`, then cuts what is left. */
export async function closeServer(app: FastifyInstance, graceMs: number): Promise<void> {
  // Node closes only the connections that are idle now, not those that become so.
  const sweep = setInterval(() => app.server.closeIdleConnections(), 20);
  const cut = setTimeout(() => app.server.closeAllConnections(), graceMs);
  await app.close();
  clearInterval(sweep);
  clearTimeout(cut);
}

/** Aborts when the response is over, or nobody is left to read it. */
export function hangUpSignal(reply: FastifyReply): AbortSignal {
  if (reply.raw.destroyed) return AbortSignal.abort();
  const hangUp = new AbortController();
  reply.raw.once('close', () => hangUp.abort());
  return hangUp.signal;
}
