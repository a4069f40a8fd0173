// The process that runs PGlite, which blocks whichever thread it is on.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import type { PGlite } from '@electric-sql/pglite';
import type { Opening, Query, Reply } from './database/pglite-process.ts';

let database: PGlite | undefined;

async function open({ folder, seed }: Opening): Promise<PGlite> {
  if (seed) {
    // PGlite can unpack it too, but takes a second longer.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    execFileSync('tar', ['-xzf', seed, '--no-same-owner', '-C', folder], { stdio: 'pipe' });
  }
  const { PGlite } = await import('@electric-sql/pglite');
  return PGlite.create(folder);
}

async function run(message: Opening | Query): Promise<Reply> {
  try {
    if (message === 'close') await database?.close();
    else if ('folder' in message) database = await open(message);
    else if (database)
      return { rows: (await database.query(message.sql, message.parameters)).rows };
    return { rows: [] };
  } catch (error) {
    const { message, code } = error as Error & { code?: string };
    return { message, code };
  }
}

process.on('message', (message: Opening | Query) => {
  void run(message).then((reply) => process.send?.(reply));
});
process.on('disconnect', () => process.exit());
// Ctrl-C reaches the whole group, and projection closes the database in its own time.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
