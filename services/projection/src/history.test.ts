import { logEnd } from '@bloom/event-log';
import { Kysely } from 'kysely';
import { expect, it } from 'vitest';
import { READ_MODELS } from './database/schema.ts';
import { describeOnBoth } from './fixtures/databases.ts';
import { readEvents } from './fixtures/http.ts';
import { startWorld } from './fixtures/world.ts';

const SHOP = '/api/projects/shop01';
const as = (id) => ({ caller: { kind: 'person', id } });

/** Every row that speaks of a project, but for its owner's account's own events. */
async function rowsOf(dialect, project) {
  const db = new Kysely({ dialect });
  const found = {};
  for (const table of READ_MODELS) {
    const rows = await db.selectFrom(table).selectAll().execute();
    const own = rows.filter(
      (row) => row.project === project || row.aggregate === `project.${project}`,
    );
    if (own.length > 0)
      found[table] = own.map(({ view, person }) => person ?? JSON.parse(view).type);
  }
  await db.destroy();
  return found;
}

describeOnBoth('history', (emptyDatabase) => {
  it('shows the past, lets members read, and keeps only the tombstone of a deleted project', async () => {
    const [world, dialect] = [await startWorld(), await emptyDatabase()];
    const { command, plan } = world;
    const { get, call, everything, stop } = await world.startProjection(dialect);
    const statusesAt = async (at, more = '') =>
      (await get(`${SHOP}/tasks?at=${at}${more}`)).items.map(({ id, status }) => `${id} ${status}`);

    // Given a project with more events than are read at once
    await plan('other1', [{ id: 'kept' }]);
    const planned = await plan('shop01', [{ id: 'a' }, { id: 'b', dependsOn: ['a'] }]);
    const [then, thenTasks] = [await get(SHOP), await get(`${SHOP}/tasks`)];
    const notes = Array.from({ length: 1100 }, (_, n) => ({ task: 'b', text: `note ${n}` }));
    await command('shop01', 'EditPlan', { notes });
    const finished = await command('shop01', 'FinishTask', { task: 'a' });

    // Then its story is told, and goes on after any sentence with the names that came before
    const story = async (headers = {}) =>
      readEvents(await call(`${SHOP}/story?follow=false`, { headers }));
    const sentences = await story();
    const task = { kind: 'task', id: 'a', text: 'A task' };
    expect(sentences.at(-1).data).toMatchObject({
      position: finished,
      sentence: [{ kind: 'person', id: 'owner' }, ' marked ', task, ' as done.'],
    });
    expect(await story({ 'last-event-id': sentences.at(-2).id })).toEqual(sentences.slice(-1));

    // And any point can be read, in any order
    const { asOf } = await get(`${SHOP}?at=${finished}`);
    expect(asOf.position).toBe(finished);
    expect(await statusesAt(asOf.time)).toEqual(['a done', 'b ready_for_agent']);
    expect(await statusesAt(finished - 1)).toEqual(['a ready_for_agent', 'b todo']);
    expect(await get(`${SHOP}?at=${planned}`)).toEqual({
      ...then,
      asOf: { position: planned, time: expect.any(String) },
    });
    expect(await get(`${SHOP}/tasks?at=${planned}`)).toEqual(thenTasks);
    expect(await get(`${SHOP}/tasks?at=999999`)).toEqual(await get(`${SHOP}/tasks`));
    expect(await statusesAt(planned, '&status=todo')).toEqual(['b todo']);
    const { next } = await get(`${SHOP}/tasks?at=${planned}&limit=1`);
    expect(await statusesAt(planned, `&cursor=${next}`)).toEqual(['b todo']);
    expect((await get(`${SHOP}/tasks/b?at=${planned}`)).notes).toEqual([]);
    expect((await get(`${SHOP}?at=2001-01-01T00:00:00%2B02:00`)).detail).toContain(
      'had not started',
    );
    expect((await get(`${SHOP}?at=soon`)).status).toBe(400);

    // When a member joins, they read the project and nothing of its owner's besides
    expect((await get(`${SHOP}?at=${planned}`, as('ada'))).status).toBe(404);
    await command('shop01', 'SetMember', { account: 'ada', role: 'member' });
    await command('shop01', 'SetMember', { account: 'bob', role: 'viewer' });
    await command('shop01', 'Say', { text: 'Hello' }, as('ada').caller);
    await command('shop01', 'SetMember', { account: 'bob', role: null });
    expect((await get(`${SHOP}/messages`, as('ada'))).items).toContainEqual(
      expect.objectContaining({ text: 'Hello', by: 'ada' }),
    );
    const heard = await readEvents(await call('/api/events?follow=false', as('ada')));
    expect(new Set(heard.map(({ data }) => data.aggregate))).toEqual(new Set(['project.shop01']));
    expect((await get(SHOP, as('bob'))).status).toBe(404);

    // When it is deleted, an open stream says so, and nothing else is left
    const other = await everything('other1');
    const open = await call(`${SHOP}/events?from=now&after=${(await logEnd(world.log)).position}`);
    const told = readEvents(open, ({ data }) => data.type === 'ProjectDeleted');
    await command('shop01', 'Delete');
    expect((await told).at(-1).data.type).toBe('ProjectDeleted');
    expect((await get(`${SHOP}?at=${planned}`)).status).toBe(404);
    expect((await get('/api/projects', as('ada'))).items).toEqual([]);
    expect(await everything('other1')).toEqual(other);
    await stop();
    expect(await rowsOf(dialect, 'shop01')).toEqual({
      events: ['ProjectDeleted'],
      readers: ['owner'],
    });

    // When its id is used again, nothing of the first comes back, before a rebuild or after
    const again = await world.startProjection(dialect);
    await plan('shop01', [{ id: 'c' }]);
    const before = await again.everything('shop01');
    expect(before[1].items.map(({ id }) => id)).toEqual(['c']);
    expect(JSON.stringify(before)).not.toMatch(/Hello|note 1/);
    expect((await again.get(SHOP, as('ada'))).status).toBe(404);
    expect((await again.call('/api/rebuild', { method: 'POST' })).status).toBe(200);
    expect(await again.everything('shop01')).toEqual(before);
  });
});
