// The writes that more than one page makes.
import { api, at, result } from './client.ts';
import type { Question } from './resources.ts';

/** An answer names its question, so it can never be taken for the answer to a later one. */
export const sendAnswer = ({ project, id }: Pick<Question, 'project' | 'id'>, text: string) =>
  result(
    api.POST('/api/projects/{id}/questions/{question}/answer', {
      ...at({ id: project, question: id }),
      body: { text },
    }),
  );

export const sendMessage = (id: string, text: string) =>
  result(api.POST('/api/projects/{id}/messages', { ...at({ id }), body: { text } }));

export const runChecks = (id: string) =>
  result(api.POST('/api/projects/{id}/checks/run', { ...at({ id }), body: {} }));
