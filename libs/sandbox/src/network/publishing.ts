import { setTimeout as delay } from 'node:timers/promises';
import type { Listener } from './listeners.ts';
import type { Namespace } from './namespace.ts';
import { forward, listenOnMachine, type Served, serve } from './sockets.ts';

const LOOK_MS = 500;
const MAX_PUBLISHED = 40;

export interface Publishing {
  isWanted(): boolean;
  /** The machine's ports at which a server on `port` may be shown, best first. */
  portsFor(port: number): number[];
  /** A server could not have its own number on the machine, and has another. */
  moved(port: number, to: number): void;
}

/** Shows the servers of a workspace's network on the machine's loopback, until `signal` aborts. */
export async function publishServers(
  namespace: Namespace,
  publishing: Publishing,
  signal: AbortSignal,
): Promise<void> {
  const published = new Map<number, Served>();

  async function publish({ host, port }: Listener) {
    for (const candidate of publishing.portsFor(port)) {
      const server = await listenOnMachine('127.0.0.1', candidate).catch(() => null);
      if (!server) continue;
      const connect = () => namespace.open('connect', host, port);
      published.set(
        port,
        serve(server, (client) => forward(client, connect())),
      );
      if (candidate !== port) publishing.moved(port, candidate);
      return;
    }
  }

  while (await delay(LOOK_MS, true, { signal }).catch(() => false)) {
    const listeners = publishing.isWanted() ? await namespace.listeners() : [];
    for (const [port, served] of published) {
      if (listeners.some((listener) => listener.port === port)) continue;
      served.close();
      published.delete(port);
    }
    for (const listener of listeners) {
      if (!published.has(listener.port) && published.size < MAX_PUBLISHED) await publish(listener);
    }
  }
  for (const served of published.values()) served.close();
}
