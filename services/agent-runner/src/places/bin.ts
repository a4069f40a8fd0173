import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';

const binIn = (workspaces: string) => join(workspaces, '.removing');

/** A free path on the workspaces' disk. Whatever a crash leaves there is removed at the next start. */
export function inBin(workspaces: string): string {
  mkdirSync(binIn(workspaces), { recursive: true });
  return join(binIn(workspaces), randomUUID());
}

/** Moves a folder away before removing it: half a workspace would look like work to be kept. */
export async function throwAway(folder: string, workspaces: string): Promise<void> {
  if (!existsSync(folder)) return;
  const binned = inBin(workspaces);
  try {
    renameSync(folder, binned);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    return remove(folder);
  }
  await remove(binned);
}

/** Finishes the removals that a crash cut short. */
export async function emptyBin(workspaces: string): Promise<void> {
  const bin = binIn(workspaces);
  for (const name of existsSync(bin) ? await readdir(bin) : []) await remove(join(bin, name));
}

export async function remove(folder: string): Promise<void> {
  const options = { recursive: true, force: true };
  await rm(folder, options).catch(async () => {
    // Some tools, Go among them, leave folders that even their owner may not write.
    await execa('chmod', ['-R', 'u+rwX', folder], { reject: false });
    await rm(folder, options);
  });
}
