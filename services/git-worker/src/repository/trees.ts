import { splitNul } from '@bloom/git';
import type { Repository } from './repository.ts';

export const SUBMODULE = '160000';

export interface TreeEntry {
  mode: string;
  id: string;
  path: string;
}

/** Every file, link and submodule of a commit or a tree. */
export async function listTree(repository: Repository, tree: string): Promise<TreeEntry[]> {
  return splitNul(await repository.git(['ls-tree', '-r', '-z', tree])).map((line) => {
    const tab = line.indexOf('\t');
    const [mode = '', , id = ''] = line.slice(0, tab).split(' ');
    return { mode, id, path: line.slice(tab + 1) };
  });
}

/** An entry as it is afterwards. `status` is git's letter, A, D, M or T, for each parent. */
export type TreeChange = TreeEntry & { status: string };

/** What differs between two commits or, with `--stdin`, in each commit of `input`. */
export async function listChanges(
  repository: Repository,
  args: string[],
  input?: string,
): Promise<TreeChange[]> {
  const options = ['-r', '-z', '--raw', '--no-commit-id', '--ignore-submodules=none'];
  const fields = splitNul(await repository.git(['diff-tree', ...options, ...args], { input }));
  return fields.flatMap((field, at) => {
    if (at % 2 === 1) return [];
    // A mode and an id for each parent and for the result, then the status.
    const words = field.split(' ');
    const [mode = '', id = '', status = ''] = [words[(words.length - 3) / 2], ...words.slice(-2)];
    return [{ mode, id, status, path: fields[at + 1] ?? '' }];
  });
}

/** The size of each of these blobs, in bytes. */
export async function sizesOf(repository: Repository, ids: string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const input = [...new Set(ids)].map((id) => `${id}\n`).join('');
  const listing = await repository.git(['cat-file', '--batch-check'], { input });
  const rows = listing.split('\n').map((line) => line.split(' '));
  return new Map(rows.map(([id = '', , size]) => [id, Number(size)]));
}
