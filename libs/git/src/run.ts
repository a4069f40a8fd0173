import type { Readable } from 'node:stream';
import { MOST_MEGABYTES, runChild } from './child.ts';
import { gitEnvironment } from './environment.ts';

export interface GitOptions {
  input?: string | Readable;
  /** Undefined takes a variable away. */
  env?: Record<string, string | undefined>;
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
  { input, env, config, signal, detached, onStart }: GitOptions = {},
): Promise<GitResult> {
  signal?.throwIfAborted();
  const run = { args: ['-C', cwd, ...args], env: gitEnvironment(env, config), input, detached };
  const { exitCode, signalCode, stdout, stderr } = await runChild(run, signal, onStart);
  signal?.throwIfAborted();
  if (stdout === null || stderr === null)
    throw new Error(`git ${args[0]} printed more than ${MOST_MEGABYTES} MB`);
  if (exitCode === null) throw new Error(`git ${args[0]} was ended by ${signalCode}`);
  return {
    exitCode,
    stdout: withoutLastNewline(stdout),
    stderr: withoutCredentials(withoutLastNewline(stderr)),
  };
}

/** git quotes a remote's URL in its errors, with any user and password. */
export const withoutCredentials = (text: string) => text.replace(/(?<=:\/\/)[^/\s]+@/g, '');

const withoutLastNewline = (text: string) => text.replace(/\r?\n$/, '');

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
