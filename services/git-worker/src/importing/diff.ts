import { readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { withScratchFile } from '../disk.ts';
import type { Repository } from '../repository/repository.ts';

const LARGEST_MIB = 20;

export const TOO_LARGE =
  `Its diff is over ${LARGEST_MIB} MiB, which cannot be reviewed. ` +
  'Take generated and downloaded files out of the branch, or split the task.';

/** The whole patch, or null if it is too large. Never a part: a part would pass for the whole. */
export function readDiff(repository: Repository, base: string, head: string) {
  return withScratchFile(async (file): Promise<Buffer | null> => {
    // With no checkout and no index there is no `.gitattributes`, whose `-diff` would hide a file.
    const env = { GIT_WORK_TREE: dirname(file), GIT_INDEX_FILE: `${file}.none` };
    const where = ['-C', dirname(file), `--git-dir=${repository.gitDir}`];
    const options = ['-p', '-M', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
    await repository.git([...where, 'diff-tree', ...options, `--output=${file}`, base, head], {
      env,
    });
    return (await stat(file)).size > LARGEST_MIB * 1024 * 1024 ? null : readFile(file);
  });
}
