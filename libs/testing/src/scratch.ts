import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

export const makeFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'bloom-')));

/** A program that is still ending may add a file. Node's own retries do not list the folder again. */
export function removeFolder(path: string, tries = 5): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  } catch (error) {
    if (tries === 1) throw error;
    removeFolder(path, tries - 1);
  }
}

/** An empty folder that goes when the test ends. */
export function scratchFolder() {
  const path = makeFolder();
  onTestFinished(() => removeFolder(path));
  return path;
}
