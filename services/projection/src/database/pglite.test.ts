import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { identify } from '@bloom/sandbox';
import { scratchFolder } from '@bloom/testing';
import { Kysely, sql } from 'kysely';
import { expect, it } from 'vitest';
import { pgliteIn, usePgliteWorker } from '../fixtures/databases.ts';
import { startWorld } from '../fixtures/world.ts';
import { lockFolder } from './folder-lock.ts';

const worker = usePgliteWorker();

it('rebuilds a database that will not open, and one that proves damaged in use', async () => {
  const [world, folder] = [await startWorld(), scratchFolder()];
  await world.plan('shop01', [{ id: 'a', title: 'Still here' }]);
  const dialect = pgliteIn(folder, worker);
  async function expectWhole() {
    const { get, stop } = await world.startProjection(dialect);
    await expect
      .poll(async () => (await get('/api/projects/shop01/tasks/a')).title)
      .toBe('Still here');
    await stop();
  }
  await expectWhole();

  writeFileSync(join(folder, 'data/global/pg_control'), 'torn');
  await expectWhole();

  const db = new Kysely({ dialect });
  const { rows } = await sql`select pg_relation_filepath('tasks') as path`.execute(db);
  await db.destroy();
  writeFileSync(join(folder, 'data', rows[0].path), Buffer.alloc(8192, 0xff));
  await expectWhole();
});

it('makes a database from nothing where the seed is of no use', async () => {
  const seed = new URL('pglite-seed.tgz', worker);
  rmSync(seed);
  writeFileSync(seed, 'not a tarball');
  const db = new Kysely({ dialect: pgliteIn(scratchFolder(), worker) });
  expect((await sql`select 1 as one`.execute(db)).rows).toEqual([{ one: 1 }]);
  await db.destroy();
});

it('gives a folder to one living process at a time', async () => {
  const folder = scratchFolder();
  const holders = join(folder, 'holders');
  mkdirSync(holders);
  const living = join(
    holders,
    `${process.ppid}@${encodeURIComponent(identify(process.ppid).startedAt)}`,
  );
  writeFileSync(living, '');
  await expect(lockFolder(folder)).rejects.toThrow(`Process ${process.ppid} is using`);
  rmSync(living);

  const dead = join(holders, `${process.ppid}@another-start`);
  writeFileSync(dead, '');
  const release = await lockFolder(folder);
  expect(existsSync(dead)).toBe(false);
  await expect(lockFolder(folder)).rejects.toThrow(`Process ${process.pid} is using`);
  await release();
  expect(readdirSync(holders)).toEqual([]);
});
