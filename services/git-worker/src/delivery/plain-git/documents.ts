import { join, posix } from 'node:path';
import type { Change, ChangeContent } from '@bloom/contracts';
import { entryAt } from '../../disk.ts';
import { holdersOf } from '../../repository/checkouts.ts';
import { writeBlob } from '../../repository/commits.ts';
import type { Repository } from '../../repository/repository.ts';
import { withIndexOf } from '../../repository/scratch-index.ts';
import type { TreeEntry } from '../../repository/trees.ts';
import { readTrailers } from './landed.ts';
import type { TreeResult } from './merging.ts';

type DocumentChange = Change & { content: Extract<ChangeContent, { kind: 'document' }> };

export async function placeDocument(
  repository: Repository,
  tip: string,
  change: DocumentChange,
): Promise<TreeResult> {
  const blob = await writeBlob(repository, change.content.text);
  const path = await choosePath(repository, tip, change, blob);
  const result = await treeWith(repository, tip, [{ mode: '100644', id: blob, path }]);
  return 'tree' in result ? { ...result, path } : result;
}

/** The tree of `tip`, with these files written over it. */
export function treeWith(
  repository: Repository,
  tip: string,
  files: readonly TreeEntry[],
): Promise<TreeResult> {
  return withIndexOf(repository, tip, async (index) => {
    for (const { mode, id, path } of files) {
      // git refuses a path that leaves the tree, enters `.git`, or needs a file to be a folder.
      const args = ['update-index', '--add', '--cacheinfo', mode, id, path];
      if ((await repository.try(args, index)).exitCode !== 0) return { conflicts: [path] };
    }
    return { tree: await repository.git(['write-tree'], index) };
  });
}

/** With no `otherPath`, the document replaces what is at `path`. Otherwise it takes no one's place. */
async function choosePath(
  repository: Repository,
  tip: string,
  change: DocumentChange,
  blob: string,
) {
  const { otherPath } = change.content;
  const path = posix.normalize(change.content.path);
  if (otherPath === undefined) return path;
  const holders = await holdersOf(repository, change.target);

  // A person's uncommitted file counts too, or the merge would wait for it to be moved.
  async function isFree(name: string): Promise<boolean> {
    const committed = await repository.resolve(`${tip}:${name}`);
    if (committed !== null) return committed === blob;
    return !holders.some((checkout) => entryAt(join(checkout.path, name)));
  }
  async function isEarlierRevision(name: string): Promise<boolean> {
    const args = ['-1', tip, '--', `:(literal)${name}`];
    const [last] = await readTrailers(repository, 'Bloom-Project', args);
    if (last?.value !== change.project) return false;
    const [task] = await readTrailers(repository, 'Bloom-Task', args);
    return !task?.value && !(await repository.resolve(`${last.commit}^2`));
  }

  const isOurs = async (name: string) => (await isFree(name)) || isEarlierRevision(name);

  if (await isOurs(path)) return path;
  const { dir, name, ext } = posix.parse(otherPath);
  for (let number = 1; ; number++) {
    const other = posix.join(dir, number === 1 ? name + ext : `${name}-${number}${ext}`);
    if (await isOurs(other)) return other;
  }
}
