import { type NatsAccess, natsServers } from '@bloom/settings';
import type { NodeConnectionOptions } from '@nats-io/transport-node';

/** Its own prefix lets the server keep each user from reading the replies to the others. */
export const inboxPrefixOf = ({ user }: NatsAccess) => (user ? `_INBOX_${user}` : '_INBOX');

function credentials({ user, password }: NatsAccess, servers: URL[]) {
  const inUrl = servers.find(({ username }) => username);
  const name = user ?? decodeURIComponent(inUrl?.username ?? '');
  const pass = password ?? decodeURIComponent(inUrl?.password ?? '');
  if (user ?? pass) return { user: name, pass };
  return name ? { token: name } : {};
}

/** What the client needs in order to connect, and to move to another server for as long as it takes. */
export function dialling(access: NatsAccess): NodeConnectionOptions {
  const servers = natsServers(access.url).map((url) => new URL(url));
  // The client ignores the scheme, and would talk in the clear to a server that offers no TLS.
  const secure = servers.some(({ protocol }) => protocol === 'tls:');
  return {
    servers: servers.map(({ host }) => host),
    ...credentials(access, servers),
    ...((access.tls ?? secure) && { tls: { ...access.tls } }),
    inboxPrefix: inboxPrefixOf(access),
    maxReconnectAttempts: -1,
    // A server that comes back with its users wrong may yet be mended.
    ignoreAuthErrorAbort: true,
    reconnectTimeWait: 200,
    // A machine that vanishes closes no socket: it is given up after two pings with no answer.
    pingInterval: 5000,
    timeout: 5000,
    noAsyncTraces: true,
  };
}
