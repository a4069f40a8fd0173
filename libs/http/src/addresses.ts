import { type AddressInfo, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { ServiceContext } from '@bloom/event-log';
import type { FastifyInstance } from 'fastify';

const LOOPBACK = '127.0.0.1';

const isWildcard = (address: string) => address === '0.0.0.0' || address === '::';

/** Services that reach NATS over loopback share one machine. */
const onOneMachine = ({ log }: ServiceContext) =>
  /^(127\.|localhost:|\[?::1\]?:)/.test(log.nats.getServer());

function urlOf(app: FastifyInstance, inPlaceOfWildcard: () => string): string {
  const { address, port } = app.server.address() as AddressInfo;
  const host = isWildcard(address) ? inPlaceOfWildcard() : address;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function networkAddress(): string {
  const all = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  return all.find(({ internal, family }) => !internal && family === 'IPv4')?.address ?? LOOPBACK;
}

/** Gives the URL by which this machine reaches the server. */
export async function listen(app: FastifyInstance, host: string, port: number): Promise<string> {
  await app.listen({ host, port, listenTextResolver: (url) => `Listening at ${url}` });
  return urlOf(app, () => LOOPBACK);
}

/** Where a server that only other services call should listen. */
export const hostForServices = (context: ServiceContext) =>
  onOneMachine(context) ? LOOPBACK : context.env.BLOOM_HOST;

/** The URL by which the other services reach a listening server. */
export const addressForServices = (context: ServiceContext, app: FastifyInstance) =>
  urlOf(app, () => (onOneMachine(context) ? LOOPBACK : networkAddress()));
