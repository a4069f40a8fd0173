import { rm } from 'node:fs/promises';
import { basename, resolve, sep } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { entryAt } from '../disk.ts';

/** git holds a ref's lock for milliseconds, and itself waits at most a second for one. */
const STALE_MS = 10_000;

/**
 * If `stderr` blames a ref's lock, waits until that is gone, removing it once it is stale, and
 * gives true. An index's lock is never touched: `git commit` holds one while its editor is open.
 */
export async function outlastRefLock(
  stderr: string,
  repo: { path: string; commonDir: string },
  signal?: AbortSignal,
): Promise<boolean> {
  const blamed = /^(?:fatal|error): .*Unable to create '(.+\.lock)': File exists/m.exec(
    stderr,
  )?.[1];
  if (!blamed || basename(blamed) === 'index.lock') return false;
  const lock = resolve(repo.path, blamed);
  if (!lock.startsWith(repo.commonDir + sep)) return false;

  for (let held = entryAt(lock); held; held = entryAt(lock)) {
    // Either way round, as the clock may have been set back since.
    if (Math.abs(Date.now() - held.mtimeMs) > STALE_MS) await rm(lock, { force: true });
    else await delay(100, undefined, { signal });
  }
  return true;
}
