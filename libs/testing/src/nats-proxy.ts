import { once } from 'node:events';
import { createConnection, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** The length of the first whole frame that a server sent, or 0 if it has not all come. */
function frameLength(bytes) {
  const end = bytes.indexOf('\r\n');
  if (end < 0) return 0;
  const payload = /^H?MSG .* (\d+)$/.exec(bytes.toString('latin1', 0, end));
  const length = end + 2 + (payload ? Number(payload[1]) + 2 : 0);
  return length <= bytes.length ? length : 0;
}

/**
 * Stands between a client and a NATS server, and loses chosen messages on their way to the client.
 * The connection stays up, as it does when a cluster loses a message between two of its servers.
 */
export async function startLossyProxy(url) {
  const toLose: RegExp[] = [];
  const proxy = createServer((client) => {
    const server = createConnection(Number(new URL(url).port), '127.0.0.1');
    let held = Buffer.alloc(0);
    client.pipe(server);
    server.on('data', (data) => {
      held = Buffer.concat([held, data]);
      for (let length; (length = frameLength(held)); held = held.subarray(length)) {
        const frame = held.subarray(0, length);
        if (toLose[0]?.test(frame.toString())) toLose.shift();
        else client.write(frame);
      }
    });
    client.on('error', () => server.destroy());
    server.on('error', () => client.destroy()).on('end', () => client.end());
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close());

  return {
    url: `nats://127.0.0.1:${proxy.address().port}`,
    /** Each of these in turn loses the next message that it matches, and leaves the list. */
    toLose,
  };
}
