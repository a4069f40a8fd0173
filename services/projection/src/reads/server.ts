import { type Caller, VOUCHER_ACCEPTED, vouchedCaller } from '@bloom/access';
import { type Route, type RouteParams, routes } from '@bloom/contracts';
import { createServer, hangUpSignal, HttpProblem } from '@bloom/http';
import { imageTypeOf } from '@bloom/plan-file';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { serveDashboardFiles } from '../dashboard/files.ts';
import type { Follower } from '../follower.ts';
import { type Answer, handlers, type Read, type Sources } from './handlers.ts';
import { Resources } from './resources.ts';
import { sendEvents } from './server-sent-events.ts';

const PATIENCE_MS = 30_000;

/** An SVG that is opened in a tab of its own is a page, on the dashboard's origin. */
const FILE_HEADERS = {
  'content-security-policy': "default-src 'none'; sandbox",
  'x-content-type-options': 'nosniff',
};

/** A file of no set type may hold anything, so a browser shows it only if it is a plain image. */
async function headersOf(bytes: Buffer, { file }: Route) {
  const type = file === 'application/octet-stream' ? await imageTypeOf(bytes) : file;
  const disposition = type ? {} : { 'content-disposition': 'attachment' };
  return { ...FILE_HEADERS, ...disposition, 'content-type': type ?? file };
}

function behind({ trouble, position, ready }: Follower, after: number): HttpProblem {
  if (trouble) return new HttpProblem(503, `The read models are not available: ${trouble}`);
  const progress = `The read models are at position ${position}`;
  return new HttpProblem(503, `${progress}, ${ready ? `not yet ${after}` : 'catching up'}.`);
}

async function waitFor(follower: Follower, after: number, hungUp: AbortSignal): Promise<void> {
  const waiting = new AbortController();
  const giveUp = () => waiting.abort();
  const patience = setTimeout(giveUp, PATIENCE_MS);
  hungUp.addEventListener('abort', giveUp);
  try {
    await follower.reach(after, waiting.signal);
  } catch {
    throw behind(follower, after);
  } finally {
    clearTimeout(patience);
  }
}

/** The read API. It answers ingress alone, which proves itself with `secret`. */
export function readServer(sources: Sources, secret: string, logger: Logger): FastifyInstance {
  const { db, follower } = sources;
  const app = createServer('projection', logger);

  app.decorateRequest('caller');
  app.addHook('onRequest', (request, reply, done) => {
    const caller = vouchedCaller(request.headers, secret);
    if (!caller) return done(new HttpProblem(401, "This port is internal. Call Bloom's own URL."));
    request.setDecorator('caller', caller);
    reply.raw.setHeader(VOUCHER_ACCEPTED, 'true');
    done();
  });

  async function answer(
    handle: (read: Read<never>) => Promise<Answer>,
    route: Route,
    request: FastifyRequest,
    reply: FastifyReply,
  ) {
    const caller = request.getDecorator<Caller>('caller');
    const params = request.params as RouteParams;
    const signal = hangUpSignal(reply);
    await waitFor(follower, (request.query as { after?: number }).after ?? 0, signal);
    const resources = new Resources(db, caller);
    const lastEventId = request.headers['last-event-id'];
    const query = request.query as never;
    try {
      // Otherwise a list under someone else's project would be empty, where it must be a 404.
      if (params.id !== undefined) await resources.one('projects', params.id, params.id);
      const read = { ...sources, caller, resources, params, query, lastEventId, signal };
      const answered = await handle(read);
      if (Buffer.isBuffer(answered)) {
        reply.headers(await headersOf(answered, route));
        return answered;
      }
      if (typeof answered !== 'string') return await sendEvents(reply, answered, signal);
      reply.type('application/json');
      return answered;
    } catch (cause) {
      if (cause instanceof HttpProblem || signal.aborted) throw cause;
      follower.reopen();
      throw new HttpProblem(503, 'The read models could not be read. Try again.', { cause });
    }
  }

  for (const name of Object.keys(handlers) as (keyof typeof handlers)[]) {
    const { path, query, stream }: Route = routes[name];
    app.get(path, { config: { stream }, schema: { querystring: query } }, (request, reply) =>
      answer(handlers[name], routes[name], request, reply),
    );
  }

  app.post(routes.rebuild.path, async (_, reply) => {
    await waitFor(follower, 0, hangUpSignal(reply));
    return follower.rebuild();
  });

  serveDashboardFiles(app);

  app.get('/readyz', () => {
    if (!follower.ready) throw behind(follower, 0);
    return { position: follower.position };
  });

  return app;
}
