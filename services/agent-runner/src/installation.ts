import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellWord, upwardsFrom } from '@bloom/sandbox';

const here = (path: string) => resolve(fileURLToPath(new URL(path, import.meta.url)));

export const GIT_SCRIPTS = here('./assets/workspace-git');
export const BLENDER_SCRIPT = here('./assets/blender/render.py');
export const BROWSER_MODULE = here('./assets/checks/browser.mjs');
export const PTY_PROGRAM = here('./assets/terminal/pty.js');

/** What must be readable for Bloom's own programs to run in a sandbox. */
export function installationPaths(): string[] {
  const folders = upwardsFrom(here('.'));
  const found = (name: string) => folders.map((folder) => join(folder, name)).filter(existsSync);
  // The nearest package.json is what tells Node that the bundle is a module.
  return [
    process.execPath,
    here('.'),
    ...found('package.json').slice(0, 1),
    ...found('node_modules'),
  ];
}

/** Writes the `bloom` that agents find on their PATH, which is always the running release. */
export async function installBloomCommand(folder: string): Promise<void> {
  const command = [process.execPath, here('./bloom.js')].map(shellWord).join(' ');
  // The options are for the repo's Node, and Bloom's may be another version.
  const script = `#!/bin/sh\nunset NODE_OPTIONS\nexec ${command} "$@"\n`;
  const file = join(folder, 'bloom');
  // So that a runner can start again on a full disk.
  if (script === (await readFile(file, 'utf8').catch(() => ''))) return;
  const draft = join(folder, randomUUID());
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(draft, script, { mode: 0o755 });
  await rename(draft, file);
}
