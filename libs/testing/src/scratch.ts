import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export const makeFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'bloom-')));

export const removeFolder = (path: string) =>
  rmSync(path, { recursive: true, force: true, maxRetries: 5 });

/** An empty folder that goes when the test ends. */
export function scratchFolder() {
  const path = makeFolder();
  onTestFinished(() => removeFolder(path));
  return path;
}
