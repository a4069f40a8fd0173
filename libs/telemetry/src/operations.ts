import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import { scrape } from './start.ts';

export const PROMETHEUS_TEXT = 'text/plain; version=0.0.4; charset=utf-8';

export interface Operations {
  host: string;
  port: number;
  logger: Logger;
  /** Why the process should be sent no work now. None, and it is ready. */
  obstacles(): string[];
}

type Answer = [status: number, type: string, body: string];

const json = (status: number, value: object): Answer => [
  status,
  'application/json',
  JSON.stringify(value),
];

async function answer(operations: Operations, method = '', url = ''): Promise<Answer> {
  const [path] = url.split('?');
  switch (['GET', 'HEAD'].includes(method) && path) {
    // It looks at nothing outside the process: a restart mends neither NATS nor the database.
    case '/healthz':
      return json(200, { status: 'ok' });
    case '/readyz': {
      const reasons = operations.obstacles();
      if (reasons.length === 0) return json(200, { status: 'ok' });
      return json(503, { status: 'not ready', reasons });
    }
    case '/metrics':
      return [200, PROMETHEUS_TEXT, await scrape()];
    default:
      return json(404, { detail: 'This port has GET /healthz, /readyz and /metrics.' });
  }
}

/** The port for probes and scrapes. It asks for no token, so it is never the public one. */
export async function serveOperations(operations: Operations) {
  const { host, port, logger } = operations;
  const server = createServer(({ method, url }, response) => {
    void answer(operations, method, url)
      .catch((err: unknown) => {
        logger.error({ err }, 'The operations port failed');
        return json(500, { detail: "The service's log has the cause." });
      })
      .then(([status, type, body]) =>
        response.writeHead(status, { 'content-type': type }).end(body),
      );
  });
  await once(server.listen(port, host), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
