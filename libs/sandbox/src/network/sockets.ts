import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';

/** Beyond this many at once, a port of Bloom's drops new connections. */
const MAX_CONNECTIONS = 1000;

export async function listenOnMachine(host: string, port: number): Promise<Server> {
  const server = createServer().listen(port, host);
  await once(server, 'listening');
  return server;
}

/** A port that Bloom serves. Closing it also ends the connections that it has. */
export interface Served {
  port: number;
  close(): void;
}

export function serve(server: Server, handle: (client: Socket) => void): Served {
  const clients = new Set<Socket>();
  server.maxConnections = MAX_CONNECTIONS;
  // With no descriptor left, one connection is lost and the port stays.
  server.on('error', () => undefined);
  server.on('connection', (client) => {
    clients.add(client);
    client.on('error', () => undefined).once('close', () => clients.delete(client));
    handle(client);
  });
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      for (const client of clients) client.destroy();
    },
  };
}

/** Carries bytes both ways between a client and the connection that is being made for it. */
export function forward(client: Socket, connecting: Promise<Socket>): void {
  // A client may finish sending and still wait for the answer.
  client.allowHalfOpen = true;
  connecting.then(
    (server) => {
      server.allowHalfOpen = true;
      server.on('error', () => client.destroy());
      if (client.destroyed) return void server.destroy();
      client.once('close', () => server.destroy());
      client.setNoDelay().pipe(server.setNoDelay()).pipe(client);
    },
    () => client.destroyed || client.resetAndDestroy(),
  );
}
