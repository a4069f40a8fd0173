import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startApi } from '../../drivers/api.js';

async function withNotes(t, count) {
  const notes = Array.from({ length: count }, (_, index) => (index % 2 ? 'even' : 'odd'));
  const { call } = await startApi(
    t,
    notes.map((title) => ({ title, tags: [title, 'all'] })),
  );
  async function page(path, cursor) {
    const { json } = await call(
      `GET ${path}${cursor ? `&cursor=${encodeURIComponent(cursor)}` : ''}`,
    );
    return { ids: json.notes.map(({ id }) => id), next: json.next };
  }
  return { call, page };
}

test('R1: gives 20 notes by default', async (t) => {
  const { page } = await withNotes(t, 21);
  assert.equal((await page('/notes')).ids.length, 20);
});

test('R1: ends on a last page that is exactly full', async (t) => {
  const { page } = await withNotes(t, 4);
  const { ids, next } = await page('/notes?limit=2');
  assert.deepEqual(ids, [4, 3]);
  assert.deepEqual(await page('/notes?limit=2', next), { ids: [2, 1], next: null });
});

test('R2: repeats nothing after a note is added', async (t) => {
  const { call, page } = await withNotes(t, 4);
  const { next } = await page('/notes?limit=2');
  await call('POST /notes', { body: { title: 'New' } });
  assert.deepEqual((await page('/notes?limit=2', next)).ids, [2, 1]);
});

test('R2: goes on after the last note of a page is deleted', async (t) => {
  const { call, page } = await withNotes(t, 4);
  const { next } = await page('/notes?limit=2');
  await call('DELETE /notes/3');
  assert.deepEqual((await page('/notes?limit=2', next)).ids, [2, 1]);
});

test('R3: pages a tag and a search', async (t) => {
  const { page } = await withNotes(t, 6);
  for (const path of ['/notes?tag=odd&limit=2', '/search?q=odd&limit=2']) {
    const { ids, next } = await page(path);
    assert.deepEqual(ids, [5, 3]);
    assert.deepEqual(await page(path, next), { ids: [1], next: null });
  }
});

test('R4: refuses a bad limit or cursor', async (t) => {
  const { call } = await withNotes(t, 1);
  for (const query of ['limit=0', 'limit=101', 'limit=1.5', 'limit=2x', 'cursor=!!!'])
    assert.equal((await call(`GET /notes?${query}`)).status, 400, query);
});

test('R5: renames and counts a tag past the first page', async (t) => {
  const { call, page } = await withNotes(t, 25);
  assert.ok((await page('/notes')).next);
  await call('POST /tags/rename', { body: { from: 'all', to: 'every' } });
  assert.equal((await call('GET /tags')).json.tags.every, 25);
});
