import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

export interface Opening {
  folder: string;
  /** An empty database to unpack into an empty folder, which is far quicker than making one. */
  seed?: string;
}
export type Query = { sql: string; parameters: unknown[] } | 'close';
export type Reply = { rows: unknown[] } | { message: string; code?: string };

/** A damaged folder can leave PGlite spinning, so opening one has an end. */
const OPENING_MS = 120_000;

/** PostgreSQL's classes for I/O errors and corruption. An error with no code is the engine's own. */
const meansDamage = (code?: string) => !code || /^(58|XX)/.test(code);

/** One open PGlite. It takes one query at a time. */
export class PgliteThread {
  readonly #worker: Worker;
  readonly #ended = new AbortController();
  #damaged = false;

  private constructor(program: URL, opening: Opening) {
    // Its output is kept off stdout, which may be carrying JSON.
    this.#worker = new Worker(program, { workerData: opening, stdout: true, stderr: true });
    this.#worker.stdout.resume();
    this.#worker.stderr.resume();
    this.#worker.on('error', (error) => this.#ended.abort(error));
    this.#worker.on('exit', () => this.#ended.abort(new Error('The PGlite thread ended')));
  }

  static async open(program: URL, opening: Opening): Promise<PgliteThread> {
    const thread = new PgliteThread(program, opening);
    const giveUp = setTimeout(() => void thread.#worker.terminate(), OPENING_MS);
    try {
      await thread.#rows();
      return thread;
    } finally {
      clearTimeout(giveUp);
    }
  }

  /** Its files can no longer be trusted. */
  get damaged(): boolean {
    return this.#damaged || this.#ended.signal.aborted;
  }

  query(query: Query): Promise<unknown[]> {
    this.#worker.postMessage(query);
    return this.#rows();
  }

  async close(): Promise<void> {
    if (!this.damaged) await this.query('close').catch(() => undefined);
    await this.#worker.terminate();
  }

  async #rows(): Promise<unknown[]> {
    const [reply] = (await once(this.#worker, 'message', this.#ended)) as [Reply];
    if ('rows' in reply) return reply.rows;
    this.#damaged ||= meansDamage(reply.code);
    throw Object.assign(new Error(reply.message), { code: reply.code });
  }
}
