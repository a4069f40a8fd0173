import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { closeServer, createServer, hangUpSignal, listen } from '@bloom/http';
import { testLogger } from '@bloom/testing';
import { expect, it, onTestFinished, vi } from 'vitest';
import { sendEvents } from './server-sent-events.ts';

async function stream(events) {
  const app = createServer(testLogger());
  let sending;
  app.get('/', (_, reply) => {
    sending = reply.raw;
    return sendEvents(reply, events, hangUpSignal(reply));
  });
  onTestFinished(() => closeServer(app, 0));
  const [response] = await once(get(await listen(app, '127.0.0.1', 0)), 'response');
  return { response, sending };
}

it('takes no more events than a client reads, and lets go of them when it leaves', async () => {
  let [taken, released] = [0, false];
  async function* plenty() {
    try {
      while (taken < 1000) yield { id: String(taken++), data: 'x'.repeat(2 ** 18) };
    } finally {
      released = true;
    }
  }
  const { response, sending } = await stream(plenty());
  await expect.poll(() => sending.writableNeedDrain).toBe(true);
  response.destroy();
  await expect.poll(() => released).toBe(true);
  expect(taken).toBeLessThan(500);
});

it('keeps a silent stream alive, and cuts one that breaks', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
  let fail;
  async function* breaking() {
    yield await new Promise((_, reject) => (fail = reject));
  }
  const { response } = await stream(breaking());
  await once(response, 'data');
  const next = once(response, 'data');
  vi.advanceTimersByTime(15_000);
  expect(String(await next)).toBe(': keep-alive\n\n');

  const rest = text(response);
  fail(new Error('The database is gone'));
  await expect(rest).rejects.toThrow('aborted');
});
