import { routes } from '@bloom/contracts';
import { expect, it } from 'vitest';
import { checkAnswer } from './check-answer.ts';

const message = (id) => ({
  id,
  project: 'shop',
  author: 'owner',
  by: null,
  text: 'Hello',
  question: null,
  time: '2026-03-01T09:30:00Z',
});

it.each([3, 300])('checks every item of a page of %i, and drops unknown keys', (length) => {
  const items = Array.from({ length }, (_, n) => message(`${n}.0`));
  const check = (last) => checkAnswer(routes.listMessages, { items: [...items, last], next: null });

  const last = message('last');
  expect(check({ ...last, newer: true })).toEqual({ items: [...items, last], next: null });
  expect(() => check({ ...last, text: 7 })).toThrow(new RegExp(`"items",\\s+${length},\\s+"text"`));
});
