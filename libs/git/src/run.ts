import { spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { pipeline, type Readable } from 'node:stream';
import { gitEnvironment } from './environment.ts';

const MOST_BYTES = 100_000_000;
const NO_GIT = 'git is not on PATH. Install git 2.38 or later.';

export interface GitOptions {
  input?: string | Readable;
  env?: Record<string, string>;
  /** Settings for this run, which outrank every config file. */
  config?: Record<string, string>;
  signal?: AbortSignal;
  /** Lets git finish even if this process, or its whole group, is killed. */
  detached?: boolean;
  onStart?: (pid: number) => void;
}

export interface GitResult {
  exitCode: number;
  /** Without its last newline. */
  stdout: string;
  /** Without the credentials of any URL. */
  stderr: string;
}

/** git ran, and refused. The message leaves out the arguments, which may hold a credential. */
export class GitError extends Error {
  override readonly name = 'GitError';
  readonly exitCode: number;
  readonly stderr: string;

  constructor(args: readonly string[], { exitCode, stdout, stderr }: GitResult) {
    super(`git ${args[0]} failed: ${(stderr || stdout).trim().slice(-2000)}`);
    this.exitCode = exitCode;
    this.stderr = stderr;
  }
}

/** As `git`, for commands whose exit code is an answer. Throws only if git did not run to its end. */
export async function tryGit(
  cwd: string,
  args: readonly string[],
  { input = '', env, config, signal, detached, onStart }: GitOptions = {},
): Promise<GitResult> {
  signal?.throwIfAborted();
  // Not execa, which doubles the cost of each of the many runs that a task takes.
  const child = spawn('git', ['-C', cwd, ...args], {
    cwd: '/',
    env: gitEnvironment(env, config),
    detached,
  });
  await once(child, 'spawn').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT' ? new Error(NO_GIT) : error;
  });
  const end = () => child.kill();
  const aborting = signal && addAbortListener(signal, end);
  if (child.pid !== undefined) onStart?.(child.pid);
  // git may leave its input unread, and its exit code says whether it had enough.
  child.stdin.on('error', () => undefined);
  if (typeof input === 'string') child.stdin.end(input);
  else pipeline(input, child.stdin, () => undefined);

  const [stdout, stderr] = await Promise.all([
    textOf(child.stdout, end),
    textOf(child.stderr, end),
    once(child, 'close'),
  ]).finally(() => aborting?.[Symbol.dispose]());
  signal?.throwIfAborted();
  if (stdout === null || stderr === null)
    throw new Error(`git ${args[0]} printed more than 100 MB`);
  const { exitCode, signalCode } = child;
  if (exitCode === null) throw new Error(`git ${args[0]} was ended by ${signalCode}`);
  return { exitCode, stdout, stderr: stderr.replace(/(?<=:\/\/)[^/\s]+@/g, '') };
}

/** Null if there is too much. */
async function textOf(output: AsyncIterable<Buffer>, end: () => void): Promise<string | null> {
  const chunks = [];
  let bytes = 0;
  for await (const chunk of output) {
    bytes += chunk.length;
    if (bytes > MOST_BYTES) {
      end();
      return null;
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks)
    .toString()
    .replace(/\r?\n$/, '');
}

/**
 * Runs git in `cwd` and gives what it printed, or throws a `GitError`. It runs no hook, asks for no
 * password, speaks English and starts no background work.
 */
export async function git(
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  const result = await tryGit(cwd, args, options);
  if (result.exitCode !== 0) throw new GitError(args, result);
  return result.stdout;
}

/** The fields of output asked for with `-z`. */
export const splitNul = (output: string) => output.split('\0').filter((field) => field !== '');
