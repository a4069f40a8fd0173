import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { identify, isRunning } from '@bloom/sandbox';

export interface Opening {
  folder: string;
  /** An empty database to unpack into an empty folder, which is far quicker than making one. */
  seed?: string;
}
export type Query = { sql: string; parameters: unknown[] } | 'close';
export type Reply = { rows: unknown[] } | { message: string; code?: string };

/** A damaged folder can leave PGlite spinning, so opening one has an end. */
const OPENING_MS = 120_000;

/**
 * V8 would spend seconds of each start on PostgreSQL's code: checking all of it, and optimising
 * much that hardly runs. So it takes each function at its first call, and optimises the busiest.
 */
const WASM_FLAGS = [
  '--wasm-lazy-compilation',
  '--wasm-lazy-validation',
  '--wasm-tiering-budget=2000000000',
];

/** PostgreSQL's classes for I/O errors and corruption. An error with no code is the engine's own. */
const meansDamage = (code?: string) => !code || /^(58|XX)/.test(code);

const recordOf = (folder: string) => `${folder}.process`;

/** It leaves when its parent does, but not in the middle of a query, and two must never share a folder. */
async function endPredecessor(folder: string): Promise<void> {
  const record = await readFile(recordOf(folder), 'utf8').catch(() => '');
  const [pid, startedAt = ''] = record.split('\n');
  const identity = { pid: Number(pid), startedAt };
  if (!startedAt || !isRunning(identity)) return;
  try {
    process.kill(identity.pid, 'SIGKILL');
  } catch {
    // It has just gone.
  }
  while (isRunning(identity)) await delay(20);
}

/**
 * One open PGlite. It takes one query at a time. It has a process of its own, and not a thread,
 * because starting git or an agent costs in proportion to the memory of the process that does so.
 */
export class PgliteProcess {
  readonly #worker: ChildProcess;
  readonly #ended = new AbortController();
  #damaged = false;

  private constructor(program: URL) {
    // Its output is kept off stdout, which may be carrying JSON.
    this.#worker = fork(program, {
      execArgv: WASM_FLAGS,
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#worker.on('error', (error) => this.#ended.abort(error));
    this.#worker.on('exit', () => this.#ended.abort(new Error('The PGlite process ended')));
  }

  static async open(program: URL, opening: Opening): Promise<PgliteProcess> {
    await endPredecessor(opening.folder);
    const engine = new PgliteProcess(program);
    const giveUp = setTimeout(() => engine.#worker.kill('SIGKILL'), OPENING_MS);
    try {
      const { pid = 0 } = engine.#worker;
      await writeFile(recordOf(opening.folder), `${pid}\n${identify(pid)?.startedAt ?? ''}`);
      await engine.#ask(opening);
      return engine;
    } catch (error) {
      await engine.#end();
      throw error;
    } finally {
      clearTimeout(giveUp);
    }
  }

  /** Its files can no longer be trusted. */
  get damaged(): boolean {
    return this.#damaged || this.#ended.signal.aborted;
  }

  query(query: Query): Promise<unknown[]> {
    return this.#ask(query);
  }

  async close(): Promise<void> {
    if (!this.damaged) await this.query('close').catch(() => undefined);
    await this.#end();
  }

  async #end(): Promise<void> {
    if (this.#worker.kill('SIGKILL')) await once(this.#worker, 'exit');
  }

  async #ask(message: Opening | Query): Promise<unknown[]> {
    this.#worker.send(message);
    const [reply] = (await once(this.#worker, 'message', this.#ended)) as [Reply];
    if ('rows' in reply) return reply.rows;
    this.#damaged ||= meansDamage(reply.code);
    throw Object.assign(new Error(reply.message), { code: reply.code });
  }
}
