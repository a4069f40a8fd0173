import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { remove } from '../places/bin.ts';

const copy = (from: string, to: string) => execa('cp', ['-a', from, to]);

/**
 * Keeps a copy of `folders` in `store`, and gives the function that puts back any that has changed.
 * So each run starts as `setup` left things, at less than the cost of running that again.
 */
export async function keepClean(folders: string[], store: string): Promise<() => Promise<void>> {
  const marker = join(store, 'restored');
  await remove(store);
  await mkdir(store, { recursive: true });
  for (const [at, folder] of folders.entries()) await copy(folder, join(store, String(at)));
  await writeFile(marker, '');

  return async () => {
    for (const [at, folder] of folders.entries()) {
      // The time of a change cannot be set back, as that of a file's content can.
      const search = await execa('find', [folder, '-cnewer', marker, '-print', '-quit'], {
        reject: false,
      });
      if (!search.failed && search.stdout === '') continue;
      await remove(folder);
      await copy(join(store, String(at)), folder);
    }
    await writeFile(marker, 'restored');
  };
}
