import { z } from 'zod';
import { DeadLetter, OpenedLetter, Retried } from '../dead-letters.ts';
import { change, List, None, page, read, type Route } from './route.ts';

const all = '/api/dead-letters';
const one = `${all}/:letter` as const;

export const LetterPage = z.object({
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, 'Give the `next` of an earlier page')
    .optional(),
  limit: List.shape.limit,
});

const forOperator = <R extends Route>(route: R) =>
  ({ ...route, operator: true, ingress: true }) as const;

export const deadLetterRoutes = {
  listDeadLetters: forOperator(
    read(all, 'List what could not be handled, with the causes', LetterPage, page(DeadLetter)),
  ),
  getDeadLetter: forOperator({
    ...read(one, 'Read a dead letter, with its message', None, OpenedLetter),
    unredacted: true,
  }),
  retryDeadLetter: forOperator(
    change('POST', `${one}/retry`, 'Retry a dead letter, and say what came of it', None, Retried),
  ),
  dropDeadLetter: forOperator({
    method: 'DELETE',
    path: one,
    summary: 'Remove a dead letter for good',
    response: DeadLetter,
  }),
} as const;
