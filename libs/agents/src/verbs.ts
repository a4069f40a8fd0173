import { randomUUID } from 'node:crypto';
import { Problem, type Route, routes } from '@bloom/contracts';
import type { z } from 'zod';
import { isTask } from './brief.ts';
import type { Turn } from './engineer.ts';

const DEADLINE_MS = 30_000;

export type Question = Pick<z.input<typeof routes.ask.body>, 'text' | 'type' | 'choices' | 'hosts'>;
export type Verbs = ReturnType<typeof verbsFor>;

/** What an agent may tell Bloom. Each resolves to words for it to read. A session has only `ask`. */
export function verbsFor({ bloom, brief, signal }: Turn, agent: string) {
  const task = isTask(brief) ? brief.task.id : undefined;

  async function call(route: Route, body?: object, query = ''): Promise<unknown> {
    const path = route.path
      .replace(':id', encodeURIComponent(bloom.project))
      .replace(':task', encodeURIComponent(task ?? ''));
    const response = await fetch(`${bloom.url.replace(/\/$/, '')}${path}${query}`, {
      method: route.method,
      headers: {
        authorization: `Bearer ${bloom.token}`,
        ...(body && { 'content-type': 'application/json', 'idempotency-key': randomUUID() }),
      },
      body: JSON.stringify(body),
      signal: AbortSignal.any([signal, AbortSignal.timeout(DEADLINE_MS)]),
    }).catch((cause: unknown) => {
      throw new Error('Bloom did not answer. Try again shortly.', { cause });
    });
    const answer: unknown = await response.json().catch(() => null);
    if (response.ok) return answer;
    const detail = Problem.safeParse(answer).data?.detail;
    throw new Error(detail ?? `Bloom answered with status ${response.status}.`);
  }

  return {
    async note(text: string) {
      await call(routes.addNote, { text });
      return 'Noted.';
    },
    async done(summary: string | undefined) {
      await call(routes.finishTask, { summary });
      return 'Handed in. End your turn now; Bloom then checks and reviews the work.';
    },
    async block(reason: string) {
      await call(routes.blockTask, { reason });
      return 'The task is blocked until a person acts. End your turn now.';
    },
    async ask(question: Question) {
      await call(routes.ask, { ...question, agent, task });
      if (!task) return 'The question has been put. End your turn: the answer is the next message.';
      return (
        'The question is with the owner, and has no answer yet. Do what you can without it, ' +
        'then end your turn: the answer comes with your next one.'
      );
    },
    async addCheck(check: z.input<typeof routes.addCheck.body>) {
      await call(routes.addCheck, check);
    },
    async skip(requirement: string, why: string) {
      await call(routes.skipRequirement, { requirement, why });
    },
    async next() {
      const answer = await call(routes.listTasks, undefined, '?status=ready_for_agent');
      const { items, next } = routes.listTasks.response.parse(answer);
      const lines = items.map(({ id, title }) => `${id}: ${title}`);
      return [...lines, ...(next ? ['…and more.'] : [])].join('\n') || 'No other task is ready.';
    },
  };
}
