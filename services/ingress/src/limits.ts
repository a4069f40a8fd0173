import rateLimit from '@fastify/rate-limit';
import { isOperator } from '@bloom/access';
import { paneRoutes, type RouteName } from '@bloom/contracts';
import { HttpProblem } from '@bloom/http';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { callerOf, holderOf } from './guard.ts';

/** 1 MiB holds the longest text in any script. These routes carry whole files. */
const BODY_MIB: Partial<Record<RouteName, number>> = {
  startProject: 4,
  configure: 4,
  editPlan: 32,
  requestDraft: 32,
  attachFile: 28,
};
const MAX_DEPTH = 64;
/** The log keeps every write for ever, so an agent that loops must not be able to fill it. */
const A_MINUTE = {
  write: { agent: 300, account: 600, operator: 30_000 },
  read: { agent: 3000, account: 6000, operator: Infinity },
  live: { agent: 3000, account: 30_000, operator: Infinity },
};
/** Keystrokes and pictures come fast and are not logged, so they have an allowance of their own. */
const LIVE = new Set<string>(
  (['readTerminal', 'writeTerminal', 'viewBrowser', 'driveBrowser'] as const).map(
    (name) => paneRoutes[name].path,
  ),
);
/** By address, so callers share these behind a proxy that `BLOOM_TRUSTED_PROXIES` does not name. */
const OPEN_A_MINUTE = { signIn: 300, other: 12_000 };

function allowanceOf(request: FastifyRequest): { key: string; max: number } {
  const { config, url = '' } = request.routeOptions;
  if (config.open) {
    const kind = url.startsWith('/auth/') ? 'signIn' : 'other';
    return { key: `${url} ${request.ip}`, max: OPEN_A_MINUTE[kind] };
  }
  const caller = callerOf(request);
  const act = LIVE.has(url) ? 'live' : request.method === 'GET' ? 'read' : 'write';
  const who = caller.kind === 'agent' ? 'agent' : isOperator(caller) ? 'operator' : 'account';
  return { key: `${act} ${holderOf(caller)}`, max: A_MINUTE[act][who] };
}

export const bodyLimitOf = (name: RouteName) => (BODY_MIB[name] ?? 1) * 2 ** 20;

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}

/** Bodies are JSON of a bounded depth, and requests have a bounded rate. */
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
    // The operator's own scripts and benchmarks may read as fast as they like.
    allowList: (request) => allowanceOf(request).max === Infinity,
    keyGenerator: (request) => allowanceOf(request).key,
    max: (request) => allowanceOf(request).max,
    errorResponseBuilder: (_, { max, after }) =>
      new HttpProblem(429, `You may make ${max} such requests a minute. Try again in ${after}.`),
  });
}
