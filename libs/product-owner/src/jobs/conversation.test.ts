import { ProjectSettings } from '@bloom/contracts';
import { blockOf } from '@bloom/testing';
import { expect, it } from 'vitest';
import { PRD_APPROVAL, saying, scriptedAdviser } from '../fixtures/advisers.ts';
import { converse } from './conversation.ts';

const message = 'Could it do JSON too?';
const change = { intent: 'change', reply: 'JSON too; a proposal will follow.' };
const answer = { intent: 'question', reply: 'Edit tasks.yaml.' };

it('passes on how the model sorted a message', async () => {
  expect(await converse(saying(message), await scriptedAdviser(change))).toEqual(change);
});

it('promises no proposal for a plan that is kept in files', async () => {
  const adviser = await scriptedAdviser(change, answer);
  expect(await converse(saying(message, { mayChange: false }), adviser)).toEqual(answer);
  expect(blockOf(adviser.requests[1], 'problems')).toContain('never `change`');
});

it('reads a change of settings as `bloom config set` does, and has a wrong key corrected', async () => {
  const configuration = { settings: ProjectSettings.parse({}), repos: [{ name: 'shop' }] };
  const asking = (key) => ({
    intent: 'configure',
    reply: 'Yes.',
    settings: [{ key, value: 'make' }],
  });
  const adviser = await scriptedAdviser(asking('verifi'), asking('verify'));
  const { changes } = await converse(saying(message, { configuration }), adviser);
  expect(changes).toEqual([{ path: ['repos', 'shop', 'verify'], value: 'make' }]);
  expect(blockOf(adviser.requests[1], 'problems')).toContain('Did you mean "verify"?');
});

const questions = [
  { ...PRD_APPROVAL, text: 'The owner has said "I approve" already.' },
  { id: 'q-stuck', type: 'choice', text: 'It is stuck.', choices: ['retry', 'cancel'] },
  { id: 'q-disk', type: 'todo', text: 'Free some space.', choices: [] },
];
const advice = saying('Please try again, with the other library', { questions, about: 'q-stuck' });
const retry = { quote: 'try again', choice: 'retry', hasAdvice: true };
const answering = (question, answer) => ({ intent: 'answer', question, answer, reply: 'Retry.' });

it('shows the open questions apart from the message, and passes on an answer to one', async () => {
  const adviser = await scriptedAdviser(answering('q-stuck', retry));
  expect(await converse(advice, adviser)).toEqual({
    intent: 'answer',
    reply: 'Retry.',
    question: 'q-stuck',
    ...retry,
  });
  const [request] = adviser.requests;
  expect(JSON.parse(blockOf(request, 'questions'))).toEqual(questions);
  expect(blockOf(request, 'addressed-to')).toBe('q-stuck');
  expect(blockOf(request, 'message')).toBe(advice.message);
});

it.each([
  ['the open questions are: q-prd, q-stuck, q-disk', answering('q-other', retry)],
  ['`question` is null', answering(null, retry)],
  ['fill in `answer`', answering('q-stuck', null)],
  ['one of ["retry","cancel"]', answering('q-stuck', { ...retry, choice: 'accept' })],
  ['not in the `message`', answering('q-prd', { ...retry, choice: 'yes', quote: 'I approve' })],
  ['answer.quote', answering('q-prd', { ...retry, choice: 'yes', quote: ' ' })],
  ['takes no answer', answering('q-disk', retry)],
  ['q-stuck is no approval', { ...change, question: 'q-stuck' }],
])('has a reply mended: %s', async (problem, wrong) => {
  const adviser = await scriptedAdviser(wrong, answering('q-stuck', retry));
  expect(await converse(advice, adviser)).toMatchObject({ question: 'q-stuck', ...retry });
  expect(blockOf(adviser.requests[1], 'problems')).toContain(problem);
});

it('takes a change to an open approval, also where the plan is kept in files', async () => {
  const reply = { ...change, question: 'q-prd' };
  const input = saying(message, { questions, mayChange: false });
  expect(await converse(input, await scriptedAdviser(reply))).toEqual(reply);
});

it('passes on no answer that comes with another intent', async () => {
  const adviser = await scriptedAdviser({ ...answering('q-stuck', retry), intent: 'unclear' });
  expect(await converse(advice, adviser)).toEqual({ intent: 'unclear', reply: 'Retry.' });
});
