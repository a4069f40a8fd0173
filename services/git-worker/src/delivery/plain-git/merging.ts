import { GitError, splitNul } from '@bloom/git';
import { isJustUnder } from '../../repository/ancestry.ts';
import { writeScratchCommit } from '../../repository/commits.ts';
import type { Repository } from '../../repository/repository.ts';
import { MERGING, noteSquashes } from '../../repository/squashes.ts';
import { treeOf } from '../../repository/trees.ts';

/** The tree with a change in it, and where a document went; or the files that conflict. */
export type TreeResult = { tree: string; path?: string } | { conflicts: string[] };

export async function mergeTrees(
  repository: Repository,
  ours: string,
  theirs: string,
): Promise<TreeResult> {
  if (await isJustUnder(repository.session, theirs, ours))
    return { tree: await treeOf(repository, theirs) };
  await noteSquashes(repository, `${ours}...${theirs}`);
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs];
  const result = await repository.try(args, MERGING);
  const [tree, ...conflicts] = splitNul(result.stdout);
  if (result.stderr.includes('unrelated histories')) return { conflicts: [] };
  if (tree === undefined || result.exitCode > 1) throw new GitError(args, result);
  return result.exitCode === 0 ? { tree } : { conflicts };
}

/** The tree of a merge, with conflict markers wherever it conflicts. */
export async function markedMerge(repository: Repository, ours: string, theirs: string) {
  const args = ['merge-tree', '--write-tree', '--no-messages', '-z', ours, theirs];
  const merged = await repository.try(args, MERGING);
  const [tree] = splitNul(merged.stdout);
  if (tree === undefined || merged.exitCode > 1) throw new GitError(args, merged);
  return tree;
}

/** `merge-tree` takes a base only from git 2.40, so each side's tree is put in a throwaway child of it. */
export const asChildOf = (repository: Repository, base: string, side: string) =>
  writeScratchCommit(repository, { tree: `${side}^{tree}`, parents: [base], message: side });

/** A revert is a merge of `commit`'s parent with `commit` as the base. */
export async function revertTree(
  repository: Repository,
  tip: string,
  commit: string,
): Promise<TreeResult> {
  const parent = await repository.resolve(`${commit}^1`);
  if (parent === null) return { conflicts: [] };
  const side = (source: string) => asChildOf(repository, commit, source);
  return mergeTrees(repository, await side(tip), await side(parent));
}
