import { mkdirSync, openSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { homeLayout } from '@bloom/settings';

const ROTATE_BYTES = 20 * 2 ** 20;

export const logFile = (home: string) => join(homeLayout(home).logs, 'bloom.log');

/** Where a background Bloom writes. A large log is first set aside, in place of the one before. */
export function openLogFile(home: string): number {
  const path = logFile(home);
  mkdirSync(homeLayout(home).logs, { recursive: true, mode: 0o700 });
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size > ROTATE_BYTES) renameSync(path, `${path}.1`);
  return openSync(path, 'a', 0o600);
}
