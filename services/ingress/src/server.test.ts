import { once } from 'node:events';
import { createServer } from 'node:http';
import { issueAgentToken, revokeAgentToken } from '@bloom/access';
import { routes } from '@bloom/contracts';
import { findAddress } from '@bloom/event-log';
import { expect, it, onTestFinished } from 'vitest';
import { eventsOf, useApi } from './fixtures/api.ts';

const startApi = useApi();
const SHOP = '/api/projects/shop01';
const grant = { project: 'shop01', agent: 'codex', task: 'a', attempt: 1, job: 'job-1', epoch: 1 };

it('takes only a token that is in force, on any path but the probes', async () => {
  const { get, log, plan } = await startApi({ BLOOM_TOKEN: 'from-a-file\n' });
  for (const id of ['shop01', 'other1']) await plan(id, [{ id: 'a' }]);
  const token = await issueAgentToken(log, grant);

  expect((await get(SHOP, { token: `${token}0` })).code).toBe(401);
  expect(await get(`${SHOP}/tasks/a`, { token })).toMatchObject({ code: 200, id: 'a' });
  await revokeAgentToken(log, grant.job);
  expect((await get(SHOP, { token })).code).toBe(401);

  for (const path of ['/api/openapi.json', '/nowhere', '/healthz/../api/projects']) {
    expect((await get(path, { token: null })).code).toBe(401);
  }
  for (const path of ['/healthz', '/readyz'])
    expect((await get(path, { token: null })).code).toBe(200);
  expect((await get('/api/projects', { token: 'from-a-file' })).items).toHaveLength(2);
});

it('answers bad input with a problem that says what to do', async () => {
  const { send, get, post, plan, log } = await startApi();
  await plan('shop01', [{ id: 'a' }]);
  const notes = `${SHOP}/tasks/a/notes`;
  const form = { headers: { 'content-type': 'application/x-www-form-urlencoded' } };

  const cases = [
    [post(notes, { text: ' ' }), 400, 'text: Write something'],
    [post(notes, '{"text":'), 400, 'not valid JSON'],
    [post(notes, `${'['.repeat(100_000)}${']'.repeat(100_000)}`), 400, 'at most 64 levels'],
    [post(notes, { text: 'x'.repeat(2 ** 20) }), 413, 'at most 1 MiB'],
    [post(notes, 'text=hello', form), 415, 'application/json'],
    [post(notes, { text: 'hello' }, { key: 'k'.repeat(256) }), 400, 'idempotency-key'],
    [post(`${SHOP}/tasks/b/notes`, { text: 'hello' }), 404, 'b'],
    [post('/api/projects/a.%3E/pause'), 404, 'There is no project'],
    [post('/api/projects/nothing/pause'), 404, 'project'],
    [post('/api/projects', { planFile: 'tasks.yaml' }), 422, 'full path'],
    [get(`${SHOP}/tasks?limit=0`), 400, 'limit'],
    [get(`${SHOP}/tasks/%E0%A4%A`), 400, 'not a valid url'],
    [get('/api/nowhere'), 404, 'openapi.json'],
  ];
  for (const [answer, status, detail] of cases) {
    expect(await answer).toMatchObject({
      code: status,
      status,
      detail: expect.stringContaining(detail),
    });
  }
  for (const path of ['/api/nowhere', '/api/projects/nothing']) {
    expect((await send('GET', path)).headers.get('content-type')).toContain(
      'application/problem+json',
    );
  }
  for (const body of [undefined, '', '\ufeff{}\r\n']) {
    expect((await post(`${SHOP}/pause`, body)).code).toBe(200);
  }

  const token = await issueAgentToken(log, grant);
  for (let n = 0; n < 300; n++) expect((await post(notes, {}, { token })).code).toBe(400);
  expect(await post(notes, {}, { token })).toMatchObject({
    status: 429,
    title: 'Too Many Requests',
  });
  expect((await get(SHOP, { token })).code).toBe(200);
  expect((await post(notes, { text: 'hello' })).code).toBe(200);
});

it('describes every route in OpenAPI, with no loose reference', async () => {
  const document = await (await startApi()).get('/api/openapi.json');
  for (const [name, { method, path }] of Object.entries(routes)) {
    const operation = document.paths[path.replace(/:(\w+)/g, '{$1}')][method.toLowerCase()];
    expect(operation.operationId).toBe(name);
    expect(Object.keys(operation.responses)).toEqual(['200', 'default']);
  }
  const references = [...JSON.stringify(document).matchAll(/"\$ref":"#\/([^"]*)"/g)];
  for (const [, reference] of references) expect(document).toHaveProperty(reference.split('/'));
  const { schema } = document.paths['/api/projects'].post.requestBody.content['application/json'];
  expect(schema.properties.settings.properties.maxAgents).not.toHaveProperty('default');
});

it('follows projection to another port, even when another server takes the old one', async () => {
  const { get, send, plan, log, url, stop, projection, startProjection } = await startApi();
  expect(await findAddress(log, 'ingress')).toEqual({ url, ready: true });
  const after = await plan('shop01');
  const stream = eventsOf(await send('GET', `${SHOP}/events?after=${after}&from=now`));
  const cut = expect(stream.next()).rejects.toThrow('terminated');

  await projection.stop();
  await cut;
  const other = createServer((_, response) => response.end('{}'));
  await once(other.listen(new URL(projection.url).port, '127.0.0.1'), 'listening');
  onTestFinished(() => void other.close());
  expect((await get('/readyz')).code).toBe(503);

  const reading = get(SHOP);
  await startProjection();
  expect(await reading).toMatchObject({ code: 200, id: 'shop01' });
  expect((await send('POST', '/api/rebuild', {})).status).toBe(200);

  const open = eventsOf(await send('GET', `${SHOP}/events?from=now`));
  await Promise.all([expect(open.next()).rejects.toThrow('terminated'), stop()]);
});
