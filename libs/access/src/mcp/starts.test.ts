import { startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { releaseStart, reserveStart } from './starts.ts';

const MINUTE = 60_000;

it('gives each account six starts in any fifteen minutes, however they race', async () => {
  const log = await (await startNats()).connect();
  const start = (wanted, minute, account = 'ada') =>
    reserveStart(log, account, wanted, minute * MINUTE);

  const first = await start('first', 0);
  const raced = await Promise.allSettled([...'abcdefgh'].map((wanted) => start(wanted, 5)));
  const granted = raced.filter(({ status }) => status === 'fulfilled');
  expect(granted).toHaveLength(5);
  await expect(start('late', 14)).rejects.toThrow('Try again in 1 min');
  expect(await start('first', 14)).toEqual({ key: first.key, repeated: true });
  expect(await start('late', 14, 'bob')).toMatchObject({ repeated: false });

  expect(await start('late', 15)).toMatchObject({ repeated: false });
  await expect(start('later', 15)).rejects.toThrow('Try again in 5 min');
  await releaseStart(log, 'ada', granted[0].value.key);
  expect(await start('later', 15)).toMatchObject({ repeated: false });
});
