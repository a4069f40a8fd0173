import type { Client } from '../client/index.ts';
import { EXIT } from '../terminal/errors.ts';
import { type Watched, watchProject } from './watch.ts';

const EXITS = { done: EXIT.done, needs_person: EXIT.needsPerson, stopped: EXIT.failed };

export const exitCodeFor = (outcome: Watched['outcome']) => EXITS[outcome];

/** Watches a project. Ctrl-C ends the watch, and not the project. */
export async function follow(client: Client, id: string, since?: number): Promise<Watched> {
  const interrupted = new AbortController();
  const interrupt = () => interrupted.abort();
  process.once('SIGINT', interrupt);
  try {
    return await watchProject(client, id, { since, signal: interrupted.signal });
  } finally {
    process.off('SIGINT', interrupt);
  }
}
