import { expect, it } from 'vitest';
import { buttonsFor } from './buttons.ts';
import { wordsFor } from './questions.ts';

it.each([
  ['open', 'asked', false, '_To answer, reply to this message._ `q-1`'],
  ['open', 'lifecycle', true, '_To answer, reply in this thread._ `q-1`'],
  ['open', 'asked', true, '_To answer, send_ `!answer q-1 YOUR ANSWER`'],
  ['approval', 'sign_off', true, '_To answer in words, send_ `!answer q-1 YOUR ANSWER`'],
  ['choice', 'blocked', true, '_To answer in words, send_ `!answer q-1 YOUR ANSWER`'],
  ['todo', 'todo', false, '_This needs no answer. Bloom goes on once it is done._'],
  ['approval', 'lifecycle', true, '`q-1`'],
])('says how to answer: %s, %s, in a thread: %s', (type, kind, threads, hint) => {
  const asked = { question: 'q-1', type, text: 'Well?', choices: [], purpose: { kind } };
  expect(wordsFor(asked, { prefix: '!', threads })).toEqual({ text: 'Well?', ending: hint });
});

it.each([
  ['lifecycle', 'Decline'],
  ['sign_off', 'Not like this'],
])('says on the button what a no to a %s approval does', (kind, no) => {
  const asked = { question: 'q-1', type: 'approval', choices: ['yes', 'no'], purpose: { kind } };
  expect(buttonsFor('abc123', asked).map(({ label }) => label)).toEqual(['Approve', no]);
});

it.each([
  ['lifecycle', 'feature', 'Approve, and land as one change'],
  ['lifecycle', 'tasks', 'Approve, and land task by task'],
  ['lifecycle', 'PRD', 'Write a PRD instead'],
  ['sign_off', 'B', 'B'],
])("says on the button what a %s approval's choice %s does", (kind, choice, label) => {
  const choices = ['yes', 'no', choice];
  const asked = { question: 'q-1', type: 'approval', choices, purpose: { kind } };
  expect(buttonsFor('abc123', asked)[2]).toEqual({ label, value: 'abc123:q-1:2' });
});
