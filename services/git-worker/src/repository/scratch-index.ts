import type { GitOptions } from '@bloom/git';
import { withScratchFile } from '../disk.ts';
import type { Repository } from './repository.ts';

/** Gives `use` the options that put git on an index of `commit`, apart from any checkout's. */
export function withIndexOf<T>(
  repository: Repository,
  commit: string,
  use: (index: GitOptions) => Promise<T>,
): Promise<T> {
  return withScratchFile(async (file) => {
    const config = { 'core.splitIndex': 'false', 'core.sparseCheckout': 'false' };
    const index = { env: { GIT_INDEX_FILE: file }, config };
    await repository.git(['read-tree', commit], index);
    return use(index);
  });
}
