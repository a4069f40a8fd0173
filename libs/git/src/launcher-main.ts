// The process that starts git for a server. It is quick only while it is small, so it imports little.
import { runChild } from './child.ts';
import type { Answer, Request } from './launcher.ts';

const running = new Map<number, AbortController>();

async function handle({ id, run }: Request): Promise<void> {
  if (run === 'end') return running.get(id)?.abort();
  const ending = new AbortController();
  running.set(id, ending);
  const outcome = await runChild(run, ending.signal).catch((error: Error) => error);
  running.delete(id);
  process.send?.({ id, outcome } satisfies Answer);
}

process.on('message', (request: Request) => void handle(request));
process.on('disconnect', () => process.exit());
// Ctrl-C reaches the whole group, and the server's last jobs still need git.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
