import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { NO_GIT } from './child.ts';
import { gitEnvironment } from './environment.ts';
import { GitError, withoutCredentials } from './run.ts';

const IDLE_MS = 10_000;
/** git reads the clock once, so this is how early an entry of a reflog can be dated. */
const LIFE_MS = 60_000;

/** Says how many bytes the answer at the start of `output` has. Undefined until that can be told. */
type Measure = (output: Buffer) => number | undefined;

interface Request {
  measure: Measure;
  resolve: (answer: Buffer) => void;
  reject: (error: Error) => void;
}

/**
 * A git command that stays running, and answers the requests on its input in order. It starts when
 * it is first asked, ends when it is idle, and never keeps this process alive.
 */
export class GitPipe {
  #running: RunningGit | undefined;

  constructor(
    private readonly cwd: string,
    private readonly args: readonly string[],
    private readonly config: Record<string, string>,
  ) {}

  /** If git gives up, this and every later request that it had been sent fail with its words. */
  ask(request: string, measure: Measure): Promise<Buffer> {
    if (!this.#running?.takesRequests) {
      this.end();
      const env = gitEnvironment({}, this.config);
      const child = spawn('git', ['-C', this.cwd, ...this.args], { cwd: '/', env });
      this.#running = new RunningGit(child, this.args);
    }
    return this.#running.ask(request, measure);
  }

  /** What has been asked is still answered. The next request starts another git. */
  end(): void {
    this.#running?.end();
    this.#running = undefined;
  }
}

class RunningGit {
  readonly #waiting: Request[] = [];
  readonly #startedAt = performance.now();
  readonly #idle = setTimeout(() => this.#waiting.length === 0 && this.end(), IDLE_MS).unref();
  #chunks: Buffer[] = [];
  /** How many more bytes the answer that is coming needs, where that is known. */
  #lacking = 0;
  #stderr = '';

  constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    args: readonly string[],
  ) {
    // A write fails only to a git that has ended, which `close` reports.
    child.stdin.on('error', () => undefined);
    child.stdout.on('data', (chunk: Buffer) => this.#take(chunk));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-2000);
    });
    child.on('error', (error: NodeJS.ErrnoException) =>
      this.#fail(error.code === 'ENOENT' ? new Error(NO_GIT) : error),
    );
    child.on('close', (exitCode, signal) => {
      const stderr = withoutCredentials(this.#stderr);
      this.#fail(
        exitCode === null
          ? new Error(`git ${args[0]} was ended by ${signal}`)
          : new GitError(args, { exitCode, stdout: '', stderr }),
      );
    });
  }

  get takesRequests(): boolean {
    return this.child.stdin.writable && performance.now() - this.#startedAt < LIFE_MS;
  }

  ask(request: string, measure: Measure): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ measure, resolve, reject }) === 1) this.#holdProcess('ref');
      this.child.stdin.write(request);
    });
  }

  end(): void {
    clearTimeout(this.#idle);
    this.child.stdin.end();
  }

  #take(chunk: Buffer): void {
    this.#chunks.push(chunk);
    if ((this.#lacking -= chunk.length) > 0) return;
    let output = Buffer.concat(this.#chunks);
    for (let next; (next = this.#waiting[0]); this.#waiting.shift()) {
      const length = next.measure(output) ?? output.length + 1;
      if ((this.#lacking = length - output.length) > 0) break;
      next.resolve(output.subarray(0, length));
      output = output.subarray(length);
    }
    this.#chunks = [output];
    if (this.#waiting.length > 0) return;
    this.#holdProcess('unref');
    this.#idle.refresh();
  }

  #holdProcess(how: 'ref' | 'unref'): void {
    const { child } = this;
    for (const part of [child, ...([child.stdin, child.stdout, child.stderr] as Socket[])])
      part[how]();
  }

  #fail(error: Error): void {
    this.end();
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }
}
