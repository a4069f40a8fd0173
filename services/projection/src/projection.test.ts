import { costView, project, projectView, taskViews, workflowView } from '@bloom/domain';
import { followLog, logEnd } from '@bloom/event-log';
import { Kysely, sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { migrate, SCHEMA_VERSION } from './database/migrations.ts';
import { describeOnBoth, describeOnPostgres } from './fixtures/databases.ts';
import { startWorld } from './fixtures/world.ts';

const SHOP = '/api/projects/shop01';
const AWKWARD = 'NUL \0, half a pair \ud83d, \\u0000, \'"; -- 日本語 🌸';

/** What the domain itself makes of the log, with no database between. */
async function viewsFromTheLog(log, id) {
  let state = project.initialState(id);
  const until = (await logEnd(log)).position;
  for await (const commit of followLog(log, {
    after: 0,
    until,
    signal: new AbortController().signal,
  })) {
    if (commit.aggregate !== `project.${id}`) continue;
    for (const event of commit.events) state = project.evolve(state, event, commit.time);
  }
  const tasks = { items: taskViews(state), next: null };
  return [
    projectView(state),
    tasks,
    { ...costView(state), overTime: [] },
    { ...workflowView(state), definition: null, guards: {} },
  ];
}

async function busyShop({ plan, command }) {
  await plan('shop01', [
    { id: 'a' },
    { id: 'b', dependsOn: ['a'] },
    { id: '日本', title: AWKWARD },
  ]);
  await command('shop01', 'AddNote', { task: 'a', text: AWKWARD });
  await command('shop01', 'PostNotice', { text: AWKWARD }, { kind: 'service', id: 'notifier' });
  for (const question of ['q-1', 'q-2']) {
    await command('shop01', 'Ask', { question, agent: 'me', text: AWKWARD });
  }
  await command('shop01', 'Answer', { question: 'q-1', text: AWKWARD });
  await command('shop01', 'FinishTask', { task: 'a' });
}

function connect(dialect) {
  const db = new Kysely({ dialect });
  onTestFinished(() => db.destroy());
  return db;
}

async function tamper(dialect, statement) {
  const db = new Kysely({ dialect });
  await statement.execute(db);
  await db.destroy();
}

describeOnBoth('the read models', (emptyDatabase) => {
  it("list an archived project's open questions only in its history", async () => {
    const { plan, command, startProjection } = await startWorld();
    const { get } = await startProjection(await emptyDatabase());
    const listed = async (path) => (await get(path)).items.map(({ id }) => id);
    for (const id of ['shop01', 'other1']) {
      await plan(id, [{ id: 'a' }]);
      await command(id, 'Ask', { question: `q-${id}`, agent: 'me', text: 'Well?' });
    }
    await command('shop01', 'Archive');

    expect(await listed('/api/questions')).toEqual(['q-other1']);
    expect(await listed(`${SHOP}/questions`)).toEqual([]);
    expect(await listed(`${SHOP}/questions?status=all`)).toEqual(['q-shop01']);
  });

  it("hold the domain's views and any text, and rebuild to the same rows", async () => {
    const world = await startWorld();
    const { get, call, everything } = await world.startProjection(await emptyDatabase());
    await get('/api/projects');
    await busyShop(world);

    const before = await everything('shop01');
    expect(before.slice(0, 4)).toEqual(await viewsFromTheLog(world.log, 'shop01'));
    expect(await get(`${SHOP}/tasks/a`)).toMatchObject({
      status: 'done',
      notes: [{ text: AWKWARD }],
    });
    expect((await get(`${SHOP}/tasks/日本`)).title).toBe(AWKWARD);
    expect((await get(`${SHOP}/tasks/%00`)).status).toBe(404);
    expect((await get(`${SHOP}/messages`)).items.map(({ text }) => text)).toContain(AWKWARD);
    expect((await get('/api/questions')).items.map(({ id }) => id)).toEqual(['q-2']);
    expect(await get(`${SHOP}/questions/q-1`)).toMatchObject({
      status: 'answered',
      text: AWKWARD,
      answer: AWKWARD,
      answeredBy: 'owner',
    });

    const rebuilt = await (await call('/api/rebuild', { method: 'POST' })).json();
    expect(rebuilt.events).toBeGreaterThanOrEqual(before.at(-1).length);
    expect(await everything('shop01')).toEqual(before);
    await world.command('shop01', 'FinishTask', { task: 'b' });
    expect((await get(`${SHOP}/tasks/b`)).status).toBe('done');
  });

  it('carry on after a restart, and start again under other rules or another log', async () => {
    const [world, dialect] = [await startWorld(), await emptyDatabase()];
    await busyShop(world);
    const first = await world.startProjection(dialect);
    await first.get(SHOP);
    await first.stop();
    // Shows whether a row was kept or made again.
    await tamper(dialect, sql`update questions set view = '"kept"'`);
    await world.command('shop01', 'FinishTask', { task: 'b' });

    const again = await world.startProjection(dialect);
    expect((await (await again.call(`${SHOP}/tasks/b`)).json()).status).toBe('done');
    expect((await again.everything('shop01')).slice(0, 4)).toEqual(
      await viewsFromTheLog(world.log, 'shop01'),
    );
    expect(await again.get(`${SHOP}/questions/q-1`)).toBe('kept');
    await again.stop();

    const upgraded = await world.startProjection(dialect, 'later rules');
    expect((await upgraded.get(`${SHOP}/questions/q-1`)).status).toBe('answered');
    await upgraded.stop();

    const other = await startWorld();
    await other.plan('other1', [{ id: 'a' }]);
    const { position } = await logEnd(world.log);
    while (
      (await other.command('other1', 'AddNote', { task: 'a', text: `${Math.random()}` })) < position
    );
    const { get } = await other.startProjection(dialect, 'later rules');
    expect((await get('/api/projects')).items.map(({ id }) => id)).toEqual(['other1']);
  });

  it('page by cursor, wait for a position, and hide what is not the caller’s', async () => {
    const world = await startWorld();
    const { get, call, url } = await world.startProjection(await emptyDatabase());
    const ids = Array.from({ length: 2500 }, (_, n) => `t${n}`);
    await world.plan(
      'shop01',
      ids.map((id) => ({ id })),
    );

    const seen = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await get(`${SHOP}/tasks?limit=1250&cursor=${cursor}`);
      seen.push(page.items.map(({ id }) => id));
      cursor = page.next;
    }
    expect(seen).toEqual([ids.slice(0, 1250), ids.slice(1250)]);
    expect((await get(`${SHOP}/tasks?cursor=junk`)).status).toBe(400);

    const waiting = call(
      `${SHOP}/tasks?status=blocked&after=${(await logEnd(world.log)).position + 1}`,
    );
    await get(SHOP);
    await world.command('shop01', 'BlockTask', { task: 't7' });
    expect((await (await waiting).json()).items.map(({ id }) => id)).toEqual(['t7']);

    const stranger = { caller: { kind: 'person', id: 'stranger' } };
    await world.command('shop01', 'Ask', { question: 'q-1', agent: 'me', text: 'Well?' });
    for (const part of ['', '/tasks', '/tasks/t1/transcript', '/questions/q-1', '/events']) {
      expect(await get(SHOP + part, stranger)).toMatchObject({
        status: 404,
        detail: 'There is no project "shop01".',
      });
    }
    for (const list of ['/api/projects', '/api/questions']) {
      expect(await get(list, stranger)).toEqual({ items: [], next: null });
    }
    await world.plan('theirs1', [{ id: 'a' }], stranger.caller);
    expect((await get('/api/projects', stranger)).items.map(({ id }) => id)).toEqual(['theirs1']);
    expect((await get(`${SHOP}/tasks`, stranger)).status).toBe(404);
    expect((await fetch(url + SHOP)).status).toBe(401);
    expect((await call(SHOP, { headers: { 'bloom-secret': 'wrong' } })).status).toBe(401);
  });
});

describeOnPostgres('a shared database', (emptyDatabase) => {
  it('takes two replicas, and a rebuild while they write', async () => {
    const [world, dialect] = [await startWorld(), await emptyDatabase()];
    const [one, other] = [
      await world.startProjection(dialect),
      await world.startProjection(dialect),
    ];
    await busyShop(world);
    await Promise.all([
      ...Array.from({ length: 60 }, (_, n) =>
        world.command('shop01', 'AddNote', { task: 'b', text: `note ${n}` }),
      ),
      one.call('/api/rebuild', { method: 'POST' }),
    ]);

    const shown = await one.everything('shop01');
    expect(shown.slice(0, 4)).toEqual(await viewsFromTheLog(world.log, 'shop01'));
    expect(shown.at(-1).filter(({ data }) => data.type === 'NoteAdded')).toHaveLength(61);
    expect(await other.everything('shop01')).toEqual(shown);
  });

  it('is migrated once by replicas that start together, and refused by an older Bloom', async () => {
    const dialect = await emptyDatabase();
    const [db, ...others] = Array.from({ length: 5 }, () => connect(dialect));
    await Promise.all([db, ...others].map(migrate));
    expect((await sql`select from kysely_migration`.execute(db)).rows).toHaveLength(SCHEMA_VERSION);

    await sql`insert into kysely_migration values ('999-later', ${new Date().toISOString()})`.execute(
      db,
    );
    await expect(migrate(db)).rejects.toThrow('A newer Bloom has migrated the database');
  });

  it('is read and kept up while a rebuild waits to swap, and ends with the same tables', async () => {
    const [world, dialect] = [await startWorld(), await emptyDatabase()];
    const { get, call, everything } = await world.startProjection(dialect);
    await busyShop(world);
    await get(SHOP);
    const db = connect(dialect);
    const rowsOf = async (query) => (await query.execute(db)).rows;
    const layout = () =>
      rowsOf(sql`select indexdef from pg_indexes where schemaname = 'public' order by indexdef`);
    const before = await layout();
    await sql`update questions set view = '"old"' where id = 'q-1'`.execute(db);

    let rebuilding;
    await db.transaction().execute(async (dump) => {
      // A long reader, as `pg_dump` is, keeps the swap waiting.
      await sql`select from readers`.execute(dump);
      rebuilding = call('/api/rebuild', { method: 'POST' });
      const waiting = sql`select from pg_locks where not granted and relation = 'readers'::regclass`;
      await expect.poll(() => rowsOf(waiting)).not.toEqual([]);
      await world.command('shop01', 'AddNote', { task: 'b', text: 'Meanwhile' });
      await expect.poll(async () => (await get(`${SHOP}/tasks/b`)).notes).toHaveLength(1);
      expect(await get(`${SHOP}/questions/q-1`)).toBe('old');
    });

    expect((await rebuilding).status).toBe(200);
    expect((await get(`${SHOP}/questions/q-1`)).status).toBe('answered');
    expect((await everything('shop01')).slice(0, 4)).toEqual(
      await viewsFromTheLog(world.log, 'shop01'),
    );
    expect(await layout()).toEqual(before);
  });

  it('is left to the newer version by a replica of the older, for as long as the newer runs', async () => {
    const [world, dialect] = [await startWorld(), await emptyDatabase()];
    await world.plan('shop01', [{ id: 'a' }]);
    const older = await world.startProjection(dialect);
    await older.get(SHOP);
    const newer = await world.startProjection(dialect, 'later rules');
    await newer.get(SHOP);
    await world.command('shop01', 'FinishTask', { task: 'a' });

    await expect
      .poll(async () => (await older.call('/readyz')).text())
      .toContain('Another version');
    expect((await newer.get(`${SHOP}/tasks/a`)).status).toBe('done');

    // As when an upgrade is rolled back.
    await newer.stop();
    await expect.poll(async () => (await older.call('/readyz')).status).toBe(200);
    expect((await older.get(`${SHOP}/tasks/a`)).status).toBe('done');
  });

  it('has only the rows that changed written, through lost connections', async () => {
    const [world, dialect] = [await startWorld(), await emptyDatabase()];
    const { get } = await world.startProjection(dialect);
    await world.plan('shop01', [{ id: 'a' }, { id: 'b' }]);
    await get(SHOP);
    const db = connect(dialect);
    const versions = async () => (await sql`select xmin from tasks order by id`.execute(db)).rows;
    const [a, b] = await versions();

    await sql`select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and pid <> pg_backend_pid()`.execute(db);
    await world.command('shop01', 'AddNote', { task: 'b', text: 'Only b' });
    await expect.poll(async () => (await get(`${SHOP}/tasks/b`)).notes).toHaveLength(1);
    const now = await versions();
    expect(now[0]).toEqual(a);
    expect(now[1]).not.toEqual(b);
  });
});
