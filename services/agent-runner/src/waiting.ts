import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Sandbox } from '@bloom/sandbox';

/** Stops waiting when `signal` aborts, and throws its reason. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/**
 * Waits for a program and its output to end, or ends it when `signal` aborts. Nothing that it
 * started is left. Gives its exit status, or null where a signal ended it.
 */
export async function completion(
  sandbox: Sandbox,
  child: ChildProcess,
  signal: AbortSignal,
): Promise<number | null> {
  child.stdin?.end();
  const closed = once(child, 'close');
  await unlessAborted(closed, signal).catch(() => undefined);
  await sandbox.endProcesses();
  await closed;
  return child.exitCode;
}
