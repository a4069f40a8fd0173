import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

// Below the ports that the system hands out, so that none is given away while its server is down.
// Counting up from a random start gives no port twice, and keeps test files apart.
let next = randomInt(12_000, 31_000);

/** For a server that must be told its port, or come back on the same one. */
export async function freePort() {
  for (;;) {
    const port = next++;
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
    } catch (error) {
      if (error.code === 'EADDRINUSE') continue;
      throw error;
    }
    await new Promise((resolve) => server.close(resolve));
    return port;
  }
}
