import { startBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { attemptsOf, eventually, makePlan, timeout } from './fixtures/plan.ts';

it('a silent agent stalls, and one that waits for an answer does not', { timeout }, async () => {
  const plan = makePlan(await startBloom(), {
    settings: { stall_minutes: 0.05, max_attempts: 2 },
    tasks: {
      asks: { does: 'bloom ask asks "Which colour?" --wait > colour' },
      silent: { does: 'sleep 600' },
    },
  });
  await plan.start();
  // Two stalls on end, so the question has been open for longer than one.
  await eventually(async () => (await plan.task('silent')).waitingFor).toMatch(
    /2 attempts.*stalled/,
  );
  const asked = async () => (await plan.read('/questions')).find(({ task }) => task === 'asks');
  await eventually(asked).toMatchObject({ text: 'Which colour?' });
  await plan.command('answer', (await asked()).id, 'green');
  await eventually(async () => (await plan.task('asks')).status).toBe('done');
  expect(attemptsOf(await plan.run(3))).toEqual({ asks: 1, silent: 2 });
  expect(plan.repo.read('colour')).toBe('green\n');
});
