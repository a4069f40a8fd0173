import { isIP } from 'node:net';
import { HttpProblem } from '@bloom/http';
import type { Environment } from '@bloom/settings';
import type { FastifyRequest } from 'fastify';

/** A platform probes by any name, and a webhook proves itself by its signature. */
const BY_ANY_NAME = /^\/(healthz$|readyz$|webhooks\/)/;

/** Where a browser reaches this Bloom. A request over the MCP socket names no port. */
export function publicOrigin(env: Environment, { host, server, socket }: FastifyRequest): string {
  const reached = socket.localPort === undefined ? server.listeningOrigin : `http://${host}`;
  return new URL(env.BLOOM_PUBLIC_URL ?? reached).origin;
}

/** An address cannot be pointed elsewhere, as another site can point its own name at this port. */
function isOwnName(env: Environment, name: string): boolean {
  const named = [env.BLOOM_HOST, ...env.BLOOM_ALLOWED_HOSTS];
  for (const url of [env.BLOOM_PUBLIC_URL, env.BLOOM_INGRESS_URL]) {
    if (url) named.push(new URL(url).hostname);
  }
  return (
    isIP(name.replace(/^\[|\]$/g, '')) > 0 || /(^|\.)localhost$/.test(name) || named.includes(name)
  );
}

/** Refuses a request that is addressed to another name, or that another site's page has made. */
export function checkHostAndOrigin(env: Environment, request: FastifyRequest): void {
  if (BY_ANY_NAME.test(request.routeOptions.url ?? '')) return;
  const host = URL.parse(`http://${request.host}`);
  if (!host || !isOwnName(env, host.hostname)) {
    const remedy = 'Make it BLOOM_PUBLIC_URL, or add it to BLOOM_ALLOWED_HOSTS.';
    throw new HttpProblem(421, `This Bloom does not go by that host name. ${remedy}`);
  }
  const { origin } = request.headers;
  if (origin === undefined || origin === publicOrigin(env, request)) return;
  if (URL.parse(origin)?.host === host.host) return;
  const remedy = 'Behind a proxy, set BLOOM_PUBLIC_URL to the address that people open.';
  throw new HttpProblem(403, `Only Bloom's own pages may call it from a browser. ${remedy}`);
}
