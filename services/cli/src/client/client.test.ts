import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { Client } from './client.ts';

/** A server that answers each request with the next of `replies`. */
async function serving(...replies) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    request.resume().on('end', () => replies.shift()(response));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const client = new Client(() => ({ url: `http://127.0.0.1:${server.address().port}/` }));
  client.notify = () => {};
  return { client, requests, server };
}

const ok = (body) => (response) => response.end(JSON.stringify(body));
const hangUp = (response) => response.destroy();
const problem = (status, detail) => (response) =>
  response
    .writeHead(status, { 'content-type': 'application/problem+json' })
    .end(JSON.stringify({ type: 'about:blank', title: 'No', status, detail }));

it('repeats a write under one key, and includes it in the next read', async () => {
  const { client, requests } = await serving(
    hangUp,
    problem(503, 'Starting'),
    ok({ position: 41 }),
    ok({ position: 42 }),
    ok({ items: [], next: 'a&b' }),
    ok({ items: [], next: null }),
  );
  await client.call('addNote', { id: 'p', task: 'a/b?c', body: { text: 'hi' } });
  await client.call('pause', { id: 'p' });
  await client.all('listTasks', { id: 'p' });

  const keys = requests.map(({ headers }) => headers['idempotency-key']);
  expect(keys.slice(0, 3)).toEqual([keys[0], keys[0], keys[0]]);
  expect(keys[3]).not.toBe(keys[0]);
  expect(requests[0].url).toBe('/api/projects/p/tasks/a%2Fb%3Fc/notes');
  expect(requests[5].url).toBe('/api/projects/p/tasks?after=42&limit=1000&cursor=a%26b');
});

it('does not let a write pass for one that was not stored, where an earlier try may have been', async () => {
  const full = problem(507, 'This write was not stored.');
  const { client } = await serving(full, hangUp, full);
  await expect(client.call('pause', { id: 'p' })).rejects.toThrow(/not stored\.$/);
  await expect(client.call('pause', { id: 'p' })).rejects.toThrow(/may have taken effect\.$/);
});

it.each([
  [400, 2],
  [404, 1],
  [409, 1],
])('takes a %i as final, with exit status %i', async (status, exitCode) => {
  const { client } = await serving(problem(status, 'Because.'));
  await expect(client.call('pause', { id: 'p' })).rejects.toMatchObject({
    message: 'Because.',
    exitCode,
  });
});

it('names BLOOM_TOKEN when it has no token to send', async () => {
  const { client } = await serving(problem(401, 'Send Authorization.'));
  await expect(client.call('pause', { id: 'p' })).rejects.toThrow('set BLOOM_TOKEN');
});

it('says so when something other than Bloom answers, or nothing does', async () => {
  const { client, server } = await serving((response) => response.end('<html>'));
  await expect(client.call('pause', { id: 'p' })).rejects.toThrow(/not as Bloom does/);
  const to = client.locate();
  await once(server.close(), 'close');
  await expect(new Client(() => to).call('pause', { id: 'p', patienceMs: 0 })).rejects.toThrow(
    /Cannot reach Bloom at .*bloom up/,
  );
});

it('takes a broken stream up after its last whole event', async () => {
  const entry = (id) => {
    const data = { time: '2026-01-01T00:00:00Z', source: 'verify', kind: 'output', text: `${id}` };
    return `id: ${id}\ndata: ${JSON.stringify(data)}\n\n`;
  };
  let broken;
  const { client, requests } = await serving(
    (response) => (broken = response).write(entry(1) + entry(2).slice(0, 20)),
    (response) => response.end(entry(2)),
  );
  const texts = [];
  const request = { id: 'p', task: 't', query: { follow: 'false' } };
  for await (const { text } of client.stream('streamTranscript', request)) {
    texts.push(text);
    broken.destroy();
  }
  expect(texts).toEqual(['1', '2']);
  expect(requests[1].headers['last-event-id']).toBe('1');
});

it.each([204, 302, 500])("takes a bare %i for another server's answer", async (status) => {
  const { client } = await serving((response) => response.writeHead(status).end());
  await expect(client.call('pause', { id: 'p' })).rejects.toThrow(`answered ${status}, and not as`);
});

it('checks what Bloom answers, and drops the keys of a later release', async () => {
  const { client } = await serving(ok({ position: 1, newer: true }), ok({ position: 'one' }));
  expect(await client.call('pause', { id: 'p' })).toEqual({ position: 1 });
  await expect(client.call('pause', { id: 'p' })).rejects.toThrow('position');
});

it('hangs up when the reader of a stream leaves', async () => {
  const data = { time: '2026-01-01T00:00:00Z', source: 'verify', kind: 'output', text: 'é' };
  let closed;
  const { client } = await serving((response) => {
    closed = once(response, 'close');
    response.write(`data: ${JSON.stringify(data)}\n\n`);
  });
  const stream = client.stream('streamTranscript', { id: 'p', task: 't' });
  expect((await stream.next()).value).toMatchObject(data);
  await stream.return();
  await closed;
});
