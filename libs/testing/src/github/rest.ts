import { createHash } from 'node:crypto';
import { text as readText } from 'node:stream/consumers';
import { authenticate } from './accounts.ts';
import { faultReply } from './faults.ts';
import { GRAPHQL_PATH, readGraphQl } from './graphql.ts';
import { readRequest, replyFaults } from './openapi.ts';
import { operations, perform } from './operations.ts';
import { Refused } from './replies.ts';

export const API_PATH = '/api/v3';
const API_VERSION = '2022-11-28';
const HOUR = 3_600_000;

const refusal = (status, message, errors = undefined) => ({ status, body: { message, errors } });

export function quotaOf(world, login) {
  if (!(world.quotas.get(login)?.reset > world.clock())) {
    world.quotas.set(login, { used: 0, reset: world.clock() + HOUR });
  }
  return world.quotas.get(login);
}

function pageOf({ items, view, wrap }, url, { page = 1, per_page = 30 }) {
  const size = Math.min(per_page, 100);
  const next = new URL(url);
  next.searchParams.set('page', page + 1);
  return {
    status: 200,
    headers: page * size < items.length ? { link: `<${next}>; rel="next"` } : {},
    body: wrap(items.slice((page - 1) * size, page * size).map((item) => view(item))),
  };
}

function carryOut(world, caller, { operation, parameters }, url, body) {
  try {
    const result = perform(world, caller, operation.operationId, parameters, body);
    if (url.pathname === GRAPHQL_PATH) return result;
    const reply = result.items ? pageOf(result, url, parameters) : result;
    const faults = replyFaults(
      operation,
      reply.status,
      reply.body && JSON.parse(JSON.stringify(reply.body)),
    );
    if (faults.length > 0) throw new Error(faults.join('; '));
    return reply;
  } catch (error) {
    if (error instanceof Refused) return refusal(error.status, error.message, error.errors);
    throw error;
  }
}

/** Answers one request to the API. It throws for one that is not valid, which fails the test. */
export async function serveRest(world, incoming, response, url) {
  const { method, headers } = incoming;
  // A caller that is killed while sending has made no request.
  const text = await readText(incoming).catch(() => undefined);
  if (text === undefined) return;
  const body = text ? JSON.parse(text) : undefined;
  const request =
    url.pathname === GRAPHQL_PATH
      ? readGraphQl(method, body)
      : readRequest(method, new URL(url.href.replace(API_PATH, '')), body);
  const operation = request.operation?.operationId;
  if (headers['x-github-api-version'] !== API_VERSION)
    request.faults.push(`it is not pinned to ${API_VERSION}`);
  if (operation && !operations[operation]) request.faults.push(`the stand-in lacks ${operation}`);
  if (request.faults.length > 0) throw new Error(request.faults.join('; '));

  const caller = authenticate(world, headers.authorization);
  const quota = quotaOf(world, caller?.login);
  const fault = caller && world.faults.take(operation);
  await fault?.act?.();
  const failing = fault && !fault.act && !fault.wait;
  const spent = quota.used >= world.quota;

  let reply;
  if (!caller) reply = refusal(401, 'Bad credentials');
  else if (spent) reply = refusal(403, 'API rate limit exceeded');
  else if (!failing || fault.afterEffect) reply = carryOut(world, caller, request, url, body);
  if (failing) reply = faultReply(fault);

  const json = JSON.stringify(reply.body) ?? '';
  const cacheable = method === 'GET' && reply.status === 200;
  const etag = cacheable && `W/"${createHash('sha256').update(json).digest('hex')}"`;
  const status = etag === headers['if-none-match'] ? 304 : reply.status;
  if (status !== 304 && !spent) quota.used++;
  world.requests.push({
    method,
    operation,
    parameters: request.parameters,
    body,
    login: caller?.login,
    status,
  });

  // An invalid request, as when Bloom tries a token, had no effect. A hold waits for one that has.
  const isPassedOver = status === 422 && fault?.wait;
  if (isPassedOver) fault.times++;
  if (!status || (!isPassedOver && (await fault?.wait?.()) === 'drop'))
    return void response.destroy();
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'x-ratelimit-limit': world.quota,
    'x-ratelimit-used': quota.used,
    'x-ratelimit-remaining': Math.max(0, world.quota - quota.used),
    'x-ratelimit-reset': Math.ceil(quota.reset / 1000),
    ...(etag && { etag }),
    ...(status !== 304 && reply.headers),
  });
  response.end(status === 304 ? undefined : json);
}
