import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { follow } from './stream.ts';

const event = (id) => `id: ${id}\ndata: ${JSON.stringify(`é${id}`)}\n\n`;

it('resumes with no gap and no repeat after a cut and a 503, and stops when refused', async () => {
  const asked = [];
  const answers = [
    (response) => response.end(`: keep-alive\n\n${event(1)}${event(2)}id: 3\ndata: "é`),
    (response) => response.writeHead(503).end(),
    (response) => response.end(event(3) + event(4)),
    (response) => response.writeHead(401).end(),
  ];
  const server = createServer((request, response) => {
    asked.push(request.headers['last-event-id']);
    answers.shift()(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  const seen = [];
  await follow(`http://127.0.0.1:${server.address().port}`, {
    signal: new AbortController().signal,
    onItems: (items) => seen.push(...items),
    onRefusal: ({ status }) => seen.push(status),
  });
  expect(seen).toEqual(['é1', 'é2', 'é3', 'é4', 401]);
  expect(asked).toEqual([undefined, '2', '2', '4']);
});
