import { startBloom, startWaiting, WAITING_ENV } from '@bloom/testing';
import { expect, it } from 'vitest';
import { connectClient, overStdio, timeout } from './fixtures/client.ts';
import { ownerOf } from './fixtures/owner.ts';

it('gives a budget, a change to a design, a study and advice', { timeout }, async () => {
  const bloom = await startBloom({ env: WAITING_ENV });
  const { asked, clearTheWay, expectAllHeeded } = await startWaiting(bloom);
  const { call, refusal } = await connectClient(overStdio(bloom));
  const to = ({ id }, choice, words?) => ({ project: 'shop', question: id, choice, words });
  const answer = (...given) => call('question_answer', to(...given));
  const refuses = async (...given) =>
    expect(await refusal('question_answer', to(...given))).toContain('A person gives any other');

  const raising = answer(await asked('budget'), '80');
  const consent = await asked('consent');
  expect(consent.text).toContain('wants to answer 80');
  await bloom.ok(['answer', consent.id, 'allow']);
  expect(await raising).toMatchObject({ status: 'answered' });
  const first = await asked('sign_off');
  await refuses(first, 'Looks good to me');
  await refuses(first, 'B', 'with the total');
  await answer(first, 'no', 'Show the total');
  await answer(await asked('sign_off'), 'B');

  const blocked = await asked('blocked');
  await refuses(blocked, 'done');
  await answer(blocked, 'retry', 'Use the test key');
  const todo = await asked('todo');
  expect((await call('question_list', { project: 'shop' })).questions).toMatchObject([
    { id: todo.id, type: 'todo', text: expect.stringContaining('pay.js') },
  ]);
  await refuses(todo, 'done');
  clearTheWay();
  await expectAllHeeded();

  // What a tool wrote binds nobody until the owner allows it.
  const owner = ownerOf(bloom);
  const shop = { project: 'shop' };
  const lessons = async () =>
    (await call('memory_list', shop)).repos[0].entries.filter(({ kind }) => kind === 'lesson');
  const [total, key] = await lessons();
  expect([total, key]).toMatchObject([
    { text: 'Show the total', status: 'suggested' },
    { text: 'Use the test key', status: 'suggested' },
  ]);
  await owner.allows(total.text, call('memory_accept', { ...shop, entry: total.id }));
  expect(await lessons()).toMatchObject([{ status: 'stated' }, { status: 'suggested' }]);
});
