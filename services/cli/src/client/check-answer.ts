import type { Route } from '@bloom/contracts';
import { z } from 'zod';

/** About where compiling a schema begins to cost less than it saves. */
const MANY = 50;

/** Parses what a route answered. Both ways accept the same, and refuse it in the same words. */
export function checkAnswer({ response }: Route, answer: unknown): unknown {
  const items = (answer as { items?: unknown } | null)?.items;
  return Array.isArray(items) && items.length >= MANY
    ? z.compile(response).parse(answer)
    : response.parse(answer, { jitless: true });
}
