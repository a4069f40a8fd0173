import { once } from 'node:events';
import type { FastifyReply } from 'fastify';

/** Well within the minute after which proxies commonly drop a silent connection. */
const KEEP_ALIVE_MS = 15_000;

export interface ServerSentEvent {
  id: string;
  /** Unset for what the stream is mainly about. */
  type?: string;
  /** One line of JSON. Without it, the event only tells the client where to resume. */
  data?: string;
}

/**
 * Takes the next event only once the client has room for it. A stream that breaks is cut, never
 * ended, so that the client can tell it from one that is complete.
 */
export async function sendEvents(
  reply: FastifyReply,
  events: AsyncIterable<ServerSentEvent>,
  hungUp: AbortSignal,
): Promise<void> {
  const response = reply.hijack().raw;
  response.writeHead(200, {
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-store',
  });
  const keepAlive = () => response.writableNeedDrain || response.write(': keep-alive\n\n');
  keepAlive();
  const keepingAlive = setInterval(keepAlive, KEEP_ALIVE_MS);
  try {
    for await (const { id, type, data } of events) {
      const lines = [`id: ${id}`, type && `event: ${type}`, data && `data: ${data}`];
      const room = response.write(`${lines.filter(Boolean).join('\n')}\n\n`);
      if (!room) await once(response, 'drain', { signal: hungUp });
    }
    response.end();
  } catch (err) {
    if (!hungUp.aborted) reply.log.warn({ err }, 'A stream broke');
    response.destroy();
  } finally {
    clearInterval(keepingAlive);
  }
}
