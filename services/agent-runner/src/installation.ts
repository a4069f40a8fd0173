import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path: string) => resolve(fileURLToPath(new URL(path, import.meta.url)));

export const GIT_SCRIPTS = here('./assets/workspace-git');
export const BLENDER_SCRIPT = here('./assets/blender/render.py');
export const PTY_PROGRAM = here('./assets/terminal/pty.js');

function upwardsFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...upwardsFrom(dirname(folder))];
}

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

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/** Writes the `bloom` that agents find on their PATH, which is always the running release. */
export async function installBloomCommand(folder: string): Promise<void> {
  const script = `#!/bin/sh\nexec ${quoted(process.execPath)} ${quoted(here('./bloom.js'))} "$@"\n`;
  const draft = join(folder, randomUUID());
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(draft, script, { mode: 0o755 });
  await rename(draft, join(folder, 'bloom'));
}
