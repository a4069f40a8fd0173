import { sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { givenPlan } from '../tasks/fixtures/plan-folder.ts';

const bloom = sharedBloom();
const ONE = 'tasks:\n  - id: ship\n    title: Ship it\n';

it('lets a yes set the status of a task, answered from any folder', async () => {
  const { json, read } = givenPlan(bloom, ONE);
  const { id, type } = await json('ask', 'qa', 'Shipped?', '--task', 'ship', '--on-yes', 'done');
  expect(type).toBe('yes_no');
  expect((await bloom.ok(['questions'])).stdout).toContain(`bloom answer ${id} "<yes or no>"`);
  expect((await bloom.run(['answer', id, '<yes or no>'])).exitCode).toBe(2);

  await bloom.ok(['answer', id, 'yes']);

  expect(read('tasks.yaml')).toContain('status: done');
  expect(await json('questions')).toEqual([]);
  expect(await json('questions', '--all')).toMatchObject([{ id, answer: 'yes' }]);
  expect((await bloom.run(['answer', id, 'no'])).exitCode).toBe(1);
});

it('says where the task stands when the answer could not move it', async () => {
  const { json } = givenPlan(bloom, ONE);
  const { id } = await json('ask', 'qa', 'Sound?', '--task', 'ship', '--on-no', 'blocked');
  await json('cancel', 'ship');

  expect((await bloom.ok(['answer', id, 'no'])).stdout).toBe(
    `Answered ${id}: no\nship is cancelled.`,
  );
});

it('waits for a choice, refusing any other answer, and prints it alone', async () => {
  const { json, run } = givenPlan(bloom, ONE);
  const asking = run('ask', 'qa', 'Colour?', '--choices', 'red, deep blue', '--wait');
  await expect.poll(() => json('questions')).toHaveLength(1);
  const [{ id }] = await json('questions');

  expect((await run('answer', id, 'green')).stderr).toContain('not among the choices');
  await json('answer', id, 'deep', 'blue');

  expect(await asking).toMatchObject({ exitCode: 0, stdout: 'deep blue' });
});

it.each([
  [['--type', 'choice'], 'two or more'],
  [['--type', 'open', '--choices', 'a,b'], 'only with --type choice'],
  [['--on-yes', 'done'], 'Name it with --task'],
  [['--task', 'ship', '--on-no', 'later'], 'not a status'],
])('refuses to ask with %j', async (flags, message) => {
  const { exitCode, stderr } = await bloom.run(['ask', 'qa', 'Well?', ...flags]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});
