import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startApi } from '../../drivers/api.js';

const DAY_MS = 86_400_000;

/** Notes 1 to 3, of which 2 is in the trash. */
async function withTrash(t) {
  const api = await startApi(
    t,
    ['Soup', 'Stew', 'Salad'].map((title) => ({ title, tags: ['food'] })),
  );
  const { json: note } = await api.call('GET /notes/2');
  api.clock.now += DAY_MS;
  await api.call('DELETE /notes/2');
  assert.deepEqual(await api.ids('GET /trash'), [2]);
  return { ...api, note };
}

test('R1: lists the trash by when each note was deleted', async (t) => {
  const { call, ids, clock } = await withTrash(t);
  for (const id of [3, 1]) {
    clock.now += 1000;
    await call(`DELETE /notes/${id}`);
  }
  assert.deepEqual(await ids('GET /trash'), [1, 3, 2]);
});

test('R2: does not list, find, read, change or delete a note in the trash', async (t) => {
  const { call, ids } = await withTrash(t);
  assert.deepEqual(await ids('GET /notes'), [3, 1]);
  assert.deepEqual(await ids('GET /search?q=stew'), []);
  for (const method of ['GET', 'PATCH', 'DELETE'])
    assert.equal((await call(`${method} /notes/2`)).status, 404);
});

test('R2: neither counts nor renames its tags', async (t) => {
  const { call } = await withTrash(t);
  assert.deepEqual((await call('GET /tags')).json.tags, { food: 2 });
  assert.equal(
    (await call('POST /tags/rename', { body: { from: 'food', to: 'meals' } })).json.renamed,
    2,
  );
});

test('R3: restores a note as it was, once', async (t) => {
  const { call, ids, note } = await withTrash(t);
  const { status, json } = await call('POST /trash/2/restore');
  assert.equal(status, 200);
  for (const field of ['id', 'title', 'tags', 'updatedAt'])
    assert.deepEqual(json[field], note[field]);
  assert.deepEqual(await ids('GET /notes'), [3, 2, 1]);
  assert.equal((await call('POST /trash/2/restore')).status, 404);
});

test('R4: keeps the trash private', async (t) => {
  const { call, ids } = await withTrash(t);
  assert.deepEqual(await ids('GET /trash', { user: 'bo' }), []);
  assert.equal((await call('POST /trash/2/restore', { user: 'bo' })).status, 404);
});

test('R5: forgets a note after 30 days, and no sooner', async (t) => {
  const { call, ids, clock } = await withTrash(t);
  clock.now += 30 * DAY_MS - 1;
  assert.deepEqual(await ids('GET /trash'), [2]);
  clock.now += 2;
  assert.equal((await call('POST /trash/2/restore')).status, 404);
  assert.deepEqual(await ids('GET /trash'), []);
});
