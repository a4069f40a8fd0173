// The thread that runs PGlite, which blocks whichever thread it is on.
import { openAsBlob } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import type { Opening, Query, Reply } from './database/pglite-thread.ts';

const { folder, seed } = workerData as Opening;
const answer = (reply: Reply) => parentPort?.postMessage(reply);

const loadDataDir = seed ? await openAsBlob(seed, { type: 'application/x-gzip' }) : undefined;
const database = await PGlite.create(folder, { loadDataDir });

async function run(query: Query): Promise<Reply> {
  try {
    if (query === 'close') return await database.close().then(() => ({ rows: [] }));
    const { rows } = await database.query(query.sql, query.parameters);
    return { rows };
  } catch (error) {
    const { message, code } = error as Error & { code?: string };
    return { message, code };
  }
}

parentPort?.on('message', (query: Query) => void run(query).then(answer));
answer({ rows: [] });
