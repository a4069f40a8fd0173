import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { createApp } from '../src/app.js';

async function start(t) {
  const server = createApp({ tokens: { a: 'ada', b: 'bo' } }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());
  return async (method, path, body, token = 'a') => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
    return { status: response.status, ...JSON.parse((await response.text()) || '{}') };
  };
}

test('makes, changes, finds and deletes a note', async (t) => {
  const call = await start(t);
  const { id } = await call('POST', '/notes', { title: 'Soup' });
  await call('PATCH', `/notes/${id}`, { body: 'Leeks' });
  assert.equal((await call('GET', '/search?q=leek')).notes[0].title, 'Soup');
  assert.equal((await call('DELETE', `/notes/${id}`)).status, 204);
  assert.deepEqual((await call('GET', '/notes')).notes, []);
});

test('shows a note to its owner alone', async (t) => {
  const call = await start(t);
  const { id } = await call('POST', '/notes', { title: 'Soup' });
  assert.equal((await call('GET', `/notes/${id}`, undefined, 'b')).status, 404);
  assert.equal((await call('GET', `/notes/${id}`, undefined, 'x')).status, 401);
});

test('renames and counts tags', async (t) => {
  const call = await start(t);
  await call('POST', '/notes', { title: 'Soup', tags: ['food', 'meals'] });
  await call('POST', '/tags/rename', { from: 'meals', to: 'food' });
  assert.deepEqual((await call('GET', '/tags')).tags, { food: 1 });
});
