import { once } from 'node:events';
import { chmodSync, lstatSync, mkdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { MCP_PATH } from '@bloom/contracts';
import type { FastifyInstance } from 'fastify';

/** Serves `/mcp`, and nothing else, on a socket that only this user can open. */
export function serveOnSocket(app: FastifyInstance, path: string): void {
  const server = createServer((request, response) => {
    if (request.url === MCP_PATH) app.routing(request, response);
    else response.writeHead(404).end();
  });

  // Fastify only logs what this hook throws, and the rest of Bloom needs no socket.
  app.addHook('onListen', async () => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // A Bloom that was killed leaves its socket.
    if (lstatSync(path, { throwIfNoEntry: false })?.isSocket()) rmSync(path);
    await once(server.listen(path), 'listening');
    chmodSync(path, 0o600);
  });
  app.addHook('preClose', (done) => {
    server.close().closeAllConnections();
    done();
  });
}
