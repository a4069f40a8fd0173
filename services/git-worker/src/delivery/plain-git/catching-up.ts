// Merging a feature's target into its branch. The result always descends from what it took in, whatever
// the repo's merge style, or every later merge would meet the same changes again.
import { type CandidateEntry, type Change, isCommit, type Repo } from '@bloom/contracts';
import { findBranch } from '../../repository/branches.ts';
import { writeCommit } from '../../repository/commits.ts';
import type { Repository } from '../../repository/repository.ts';
import { targetFor } from '../../repository/rewrites.ts';
import { holdsWork } from '../../repository/squashes.ts';
import { commitMessage } from '../message.ts';
import { mergeTrees } from './merging.ts';

/** Null where the repo has no such branch or commit. */
export const commitOf = (repository: Repository, repo: Repo, revision: string) =>
  isCommit(revision)
    ? repository.resolve(`${revision}^{commit}`)
    : findBranch(repository, repo, revision);

export async function buildCatchUp(
  repository: Repository,
  change: Change,
  { revision, tip }: { revision: string; tip: string },
): Promise<CandidateEntry> {
  const { id, repo, target: branch } = change;
  const commit = await commitOf(repository, repo, revision);
  if (commit === null) return { outcome: 'needless', change: id };
  // What the target has dropped since the branch took it in goes out of the branch's files too.
  const theirs = await targetFor(
    repository,
    { branch, target: revision },
    { head: tip, tip: commit },
  );
  const result = await mergeTrees(repository, tip, theirs);
  if ('conflicts' in result) return { outcome: 'conflict', change: id, files: result.conflicts };
  const isSame = result.tree === (await repository.resolve(`${tip}^{tree}`));
  if (isSame && (await holdsWork(repository, tip, commit)))
    return { outcome: 'needless', change: id };
  const merge = { tree: result.tree, parents: [tip, commit], message: commitMessage(change) };
  return { outcome: 'built', change: id, commit: await writeCommit(repository, merge) };
}

/** The newest commit of `revision` that `head` has merged in, if it has any. */
export async function takenIn(
  repository: Repository,
  repo: Repo,
  revision: string | undefined,
  head: string,
) {
  const commit = revision && (await commitOf(repository, repo, revision));
  return commit ? repository.ask(['merge-base', commit, head]) : null;
}
