import type { Client } from '../client/index.ts';
import { type Watched, watchProject } from '../progress/index.ts';

/** Watches a project from its first word. Ctrl-C ends the watch, and not the project. */
export async function followFromStart(client: Client, id: string): Promise<Watched> {
  const interrupted = new AbortController();
  const interrupt = () => interrupted.abort();
  process.once('SIGINT', interrupt);
  try {
    return await watchProject(client, id, { conversation: 'all', signal: interrupted.signal });
  } finally {
    process.off('SIGINT', interrupt);
  }
}
