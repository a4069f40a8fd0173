import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { BIN, type Workspace } from '@bloom/contracts';
import { askHost } from '@bloom/event-log';
import { endRecordedTrees } from '@bloom/sandbox';
import { execa } from 'execa';
import type { Runner } from '../runner.ts';
import type { Place } from './places.ts';

const KEEP_MS = 30_000;

const binIn = (workspaces: string) => join(workspaces, BIN);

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

/** As `throwAway`, but git-worker first takes what the next checkout of a large repo can use. */
export async function recycle(
  { log, env, folders, logger }: Runner,
  { path, reusableAs }: Workspace,
) {
  if (!reusableAs || !existsSync(path)) return throwAway(path, folders.workspaces);
  const folder = inBin(folders.workspaces);
  const binned = basename(folder);
  mkdirSync(folder);
  renameSync(path, join(folder, 'files'));
  await askHost(log, env.BLOOM_HOST_ID, 'KeepFiles', { reusableAs, binned }, KEEP_MS).catch(
    (err: unknown) => logger.info({ err, path }, 'Kept no files of a checkout'),
  );
  await remove(folder);
}

/** No program that ran there may still be writing when its files go to another. */
export async function recycleCheckout(runner: Runner, checkout: Workspace, place: Place) {
  if (!checkout.reusableAs || !place.isHeld()) return;
  await endRecordedTrees(place.processes);
  await recycle(runner, checkout);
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
