import { rules } from '@bloom/domain';
import { testLogger } from '@bloom/testing';
import { Kysely } from 'kysely';
import { expect, it, onTestFinished, vi } from 'vitest';
import { describeOnPostgres } from './fixtures/databases.ts';
import { startWorld, untilTestEnds } from './fixtures/world.ts';
import { Follower } from './follower.ts';
import { Writer } from './models/writer.ts';

const FOR_EVER = 2 ** 30;
const { signal } = new AbortController();

describeOnPostgres('a follower', (emptyDatabase) => {
  async function start(lingerMs?) {
    const world = await startWorld();
    const db = new Kysely({ dialect: await emptyDatabase() });
    onTestFinished(() => db.destroy());
    const writer = new Writer(db, rules.version, testLogger());
    const follower = new Follower(world.log, writer, testLogger(), lingerMs);
    untilTestEnds({ stop: () => follower.stop() });
    await follower.reach(0, signal);
    return { ...world, follower, writer };
  }

  it('keeps up with no reader', async () => {
    const { plan, follower } = await start();
    const position = await plan('shop01', [{ id: 'a' }]);
    await expect.poll(() => follower.position).toBeGreaterThanOrEqual(position);
  });

  it('lets commits gather until a read comes, and has that read include them', async () => {
    const { plan, follower } = await start(FOR_EVER);
    await plan('shop01', [{ id: 'a' }]);
    let before;
    const read = async () => {
      before = follower.position;
      await follower.reach(0, signal);
      return follower.position;
    };
    await expect.poll(read).toBeGreaterThan(0);
    expect(before).toBe(0);
  });

  it('has a read include what gathered, if it comes while that is being written', async () => {
    const { plan, follower, writer } = await start(1);
    const append = writer.append.bind(writer);
    const seen = new Promise((resolve) => {
      vi.spyOn(writer, 'append').mockImplementationOnce((...batch) => {
        resolve(follower.reach(0, signal).then(() => follower.position));
        return append(...batch);
      });
    });
    await plan('shop01', [{ id: 'a' }]);
    expect(await seen).toBeGreaterThan(0);
  });

  it('keeps nobody waiting who asked first', async () => {
    const { plan, follower } = await start(FOR_EVER);
    await Promise.all([follower.reach(2, signal), plan('shop01', [{ id: 'a' }])]);
    expect(follower.position).toBeGreaterThanOrEqual(2);
  });
});
