import { lstatSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Repo, Workspace } from '@bloom/contracts';
import { copyChoice, LARGEST_COPY_BYTES } from '@bloom/sandbox';
import type { Runner } from '../runner.ts';

/**
 * Takes out of a workspace each copy that it would not be given now, as after a change to `copy`.
 * One that differs from the owner's file may hold work, so it is kept where no sandbox shows it.
 */
export async function withdrawCopies(
  { folders, logger }: Runner,
  workspace: Workspace,
  repo: Repo,
): Promise<void> {
  const checkout = workspace.copiedFrom ?? repo.path;
  const { allows } = copyChoice(checkout, repo.copy);
  for (const path of workspace.copied.filter((each) => !allows(each))) {
    if (!isFileIn(workspace.path, path)) continue;
    const withdrawn = join(folders.workspaces, '.withdrawn');
    mkdirSync(withdrawn, { recursive: true, mode: 0o700 });
    const folder = mkdtempSync(join(withdrawn, `${workspace.id}-`));
    const kept = join(folder, basename(path));
    renameSync(join(workspace.path, path), kept);
    if (await isSameFile(kept, join(checkout, path))) rmSync(folder, { recursive: true });
    else logger.warn({ workspace: workspace.id, path, kept }, 'Moved an edited copy out');
  }
}

/** An agent may have put a link in the place of the file, or of a folder on the way to it. */
function isFileIn(top: string, path: string): boolean {
  try {
    const folder = join(realpathSync(top), dirname(path));
    return realpathSync(folder) === folder && lstatSync(join(top, path)).isFile();
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(code)) return false;
    throw error;
  }
}

async function isSameFile(copy: string, original: string): Promise<boolean> {
  if (lstatSync(copy).size > LARGEST_COPY_BYTES) return false;
  const [own, other] = await Promise.all(
    [copy, original].map((file) => readFile(file).catch(() => null)),
  );
  return Boolean(own && other?.equals(own));
}
