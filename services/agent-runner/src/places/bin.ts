import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';

const binIn = (workspaces: string) => join(workspaces, '.removing');

/** Moves a folder away before removing it: half a workspace would look like work to be kept. */
export async function throwAway(folder: string, workspaces: string): Promise<void> {
  if (!existsSync(folder)) return;
  const binned = join(binIn(workspaces), randomUUID());
  await mkdir(binIn(workspaces), { recursive: true });
  try {
    await rename(folder, binned);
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
