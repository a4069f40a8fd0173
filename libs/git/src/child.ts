import { type ChildProcess, spawn } from 'node:child_process';
import { addAbortListener, once } from 'node:events';
import { pipeline, type Readable } from 'node:stream';

export const MOST_MEGABYTES = 100;
export const NO_GIT = 'git is not on PATH. Install git 2.38 or later.';

interface Run {
  args: readonly string[];
  env: NodeJS.ProcessEnv;
  input?: string | Readable;
  detached?: boolean;
}

interface Ending {
  exitCode: number | null;
  signalCode: NodeJS.Signals | null;
  /** Null if there was too much, as is `stderr`. */
  stdout: string | null;
  stderr: string | null;
}

/** Runs git as a child of this process. `signal` ends it, and the answer comes once it is gone. */
export async function runChild(
  { args, env, input, detached }: Run,
  signal?: AbortSignal,
  onStart?: (pid: number) => void,
): Promise<Ending> {
  // Not execa, which can neither end a process group nor leave git running when Bloom is killed.
  const child = spawn('git', args, { cwd: '/', env, detached });
  await once(child, 'spawn').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT' ? new Error(NO_GIT) : error;
  });
  const end = () => (detached ? endGroup(child) : child.kill());
  const aborting = signal && addAbortListener(signal, end);
  try {
    if (child.pid !== undefined) onStart?.(child.pid);
  } catch (error) {
    // A git that is not on record must not work on behind the next try.
    end();
    await once(child, 'close').finally(() => aborting?.[Symbol.dispose]());
    throw error;
  }
  // git may leave its input unread, and its exit code says whether it had enough.
  child.stdin.on('error', () => undefined);
  if (typeof input === 'object') pipeline(input, child.stdin, () => undefined);
  else if (input) child.stdin.end(input);
  else child.stdin.destroy();

  const outputs = [child.stdout, child.stderr].map((output) => gather(output, end));
  await once(child, 'close').finally(() => aborting?.[Symbol.dispose]());
  const [stdout = null, stderr = null] = outputs.map((text) => text());
  return { exitCode: child.exitCode, signalCode: child.signalCode, stdout, stderr };
}

/** A detached git leads a process group, which holds what it started: ssh, or a signing program. */
function endGroup({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(-pid);
  } catch {
    // It has ended already.
  }
}

function gather(output: Readable, end: () => void): () => string | null {
  const chunks: Buffer[] = [];
  let room = MOST_MEGABYTES * 1e6;
  output.on('data', (chunk: Buffer) => {
    room -= chunk.length;
    if (room >= 0) return chunks.push(chunk);
    output.destroy();
    end();
  });
  return () => (room < 0 ? null : Buffer.concat(chunks).toString());
}
