import { sharedBloom, startBloom, startWaiting, WAITING_ENV } from '@bloom/testing';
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

it('takes a budget, a question, a change to a design, a study and advice', async () => {
  const own = await startBloom({ env: WAITING_ENV });
  const { asked, clearTheWay, expectAllHeeded } = await startWaiting(own);
  const listed = async () => (await own.ok(['questions'])).stdout;
  await own.ok(['answer', (await asked('budget')).id, '80']);

  const first = await asked('sign_off');
  expect(await listed()).toContain(`${first.id} "<yes, A, B, no, or what to change>"`);
  expect(await own.run(['answer', first.id, 'Why two studies?'])).toMatchObject({
    exitCode: 3,
    stdout: expect.stringMatching(/^Product Owner:[^]*Why two studies/),
    stderr: expect.stringContaining(`${first.id} is still open`),
  });
  expect((await own.ok(['answer', first.id, 'Show the total'])).stdout).toMatch(
    /^Product Owner: .*\nAnswered q-\w+: no: Show the total$/,
  );
  await own.ok(['answer', (await asked('sign_off')).id, 'b']);

  expect(await listed()).toMatch(/payment key[^]*retry: your advice/);
  await own.ok(['answer', (await asked('blocked')).id, 'retry: Use the test key']);
  await asked('todo');
  expect(await listed()).toMatch(/pay\.js[^]*needs no answer[^\n]*$/);
  expect((await own.ok(['status', 'shop'])).stdout).toMatch(/needs you[^]*^Questions +1 open/m);
  clearTheWay();
  await expectAllHeeded();
});
