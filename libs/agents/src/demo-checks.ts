import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

// This file lies beside `assets`, as every chunk of the build does.
const folder = fileURLToPath(new URL('./assets/demo-checks/', import.meta.url));

/**
 * The checks that the simulator hands in for the demo. They may run with no sandbox, so they run
 * only the demo's own code, and take no command from a file.
 */
export async function demoChecks() {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const reading = entries
    .filter((entry) => entry.isFile())
    .map(async ({ parentPath, name }) => ({
      requirement: basename(parentPath),
      name,
      text: await readFile(join(parentPath, name), 'utf8'),
    }));
  return Promise.all(reading);
}
