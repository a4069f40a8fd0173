import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startApi } from '../../drivers/api.js';

async function withNote(t) {
  const { call, clock } = await startApi(t);
  const { etag } = await call('POST /notes', { body: { title: 'Soup', tags: ['food'] } });
  assert.match(String(etag), /^".+"$/);
  const retitle = (title, headers) => call('PATCH /notes/1', { body: { title }, headers });
  return { call, clock, etag, retitle };
}

test('R1: gives one ETag for as long as the note is the same', async (t) => {
  const { call, clock, etag, retitle } = await withNote(t);
  clock.now += 1000;
  assert.equal((await call('GET /notes/1')).etag, etag);
  assert.equal((await retitle('Stew')).etag, (await call('GET /notes/1')).etag);
});

test('R2: changes it for an edit in the same millisecond', async (t) => {
  const { etag, retitle } = await withNote(t);
  assert.notEqual((await retitle('Stew')).etag, etag);
});

test('R2: changes it when a tag is renamed', async (t) => {
  const { call, etag } = await withNote(t);
  await call('POST /tags/rename', { body: { from: 'food', to: 'meals' } });
  assert.notEqual((await call('GET /notes/1')).etag, etag);
});

test('R3: refuses a stale change or deletion', async (t) => {
  const { call, etag, retitle } = await withNote(t);
  const headers = { 'if-match': etag };
  assert.equal((await retitle('Stew', headers)).status, 200);
  assert.equal((await retitle('Salad', headers)).status, 412);
  assert.equal((await call('DELETE /notes/1', { headers })).status, 412);
  assert.equal((await call('GET /notes/1')).json.title, 'Stew');
});

test('R3: takes a star, or no condition', async (t) => {
  const { call, retitle } = await withNote(t);
  assert.equal((await retitle('Stew', { 'if-match': '*' })).status, 200);
  assert.equal((await call('DELETE /notes/1')).status, 204);
});

test('R4: answers 304 until the note changes', async (t) => {
  const { call, etag, retitle } = await withNote(t);
  const read = () => call('GET /notes/1', { headers: { 'if-none-match': etag } });
  assert.equal((await read()).status, 304);
  await retitle('Stew');
  assert.equal((await read()).status, 200);
});

test('R5: tells another user nothing', async (t) => {
  const { call, etag } = await withNote(t);
  assert.equal(
    (await call('GET /notes/1', { user: 'bo', headers: { 'if-none-match': etag } })).status,
    404,
  );
  assert.equal(
    (await call('DELETE /notes/1', { user: 'bo', headers: { 'if-match': '"old"' } })).status,
    404,
  );
});
