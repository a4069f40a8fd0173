import rateLimit from '@fastify/rate-limit';
import type { RouteName } from '@bloom/contracts';
import { HttpProblem } from '@bloom/http';
import type { FastifyInstance } from 'fastify';
import { callerOf } from './guard.ts';

/** 1 MiB holds the longest text in any script. These routes carry whole files. */
const BODY_MIB: Partial<Record<RouteName, number>> = {
  startProject: 4,
  configure: 4,
  editPlan: 32,
  requestDraft: 32,
};
const MAX_DEPTH = 64;
/** The log keeps every write for ever, so an agent that loops must not be able to fill it. */
const WRITES_A_MINUTE = { agent: 300, person: 30_000 };

export const bodyLimitOf = (name: RouteName) => (BODY_MIB[name] ?? 1) * 2 ** 20;

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}

/** Bodies are JSON of a bounded depth, and writes have a bounded rate. */
export async function limitRequests(app: FastifyInstance): Promise<void> {
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  // A write that needs no fields may come with no body, whether or not its type is given.
  app.addContentTypeParser<string>(
    'application/json',
    { parseAs: 'string' },
    (request, text, done) => (text === '' ? done(null) : parseJson(request, text, done)),
  );
  app.addHook('preValidation', (request, _, done) => {
    if (request.method !== 'GET') request.body ??= {};
    if (!isDeeperThan(MAX_DEPTH, request.body)) return done();
    done(new HttpProblem(400, `A body may be nested at most ${MAX_DEPTH} levels deep.`));
  });

  await app.register(rateLimit, {
    hook: 'preParsing',
    timeWindow: 60_000,
    allowList: (request) => request.method === 'GET',
    keyGenerator(request) {
      if (request.method === 'GET') return '';
      const caller = callerOf(request);
      return caller.kind === 'agent' ? `job ${caller.job}` : `person ${caller.id}`;
    },
    max: (request) => WRITES_A_MINUTE[callerOf(request).kind],
    errorResponseBuilder: (_, { max, after }) =>
      new HttpProblem(429, `A caller may make ${max} writes a minute. Try again in ${after}.`),
  });
}
