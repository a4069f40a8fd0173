import { type HostInput, type HostResult, isCommit } from '@bloom/contracts';
import { fetchIfConnected } from '../github/upstream.ts';
import type { Host } from '../host.ts';
import { findBranch } from '../repository/branches.ts';
import { Repository } from '../repository/repository.ts';
import { listTree, treeOf } from '../repository/trees.ts';
import { holding, upToDate } from '../sharing/current.ts';

/** Dotfiles, prose and licences. Not every `.txt`: `CMakeLists.txt` is code. */
const NOT_CODE =
  /(^|\/)\.|\.(md|markdown|rst|adoc)$|(^|\/)(readme|licen[cs]e(-\w+)?|copying|notice|authors)(\.txt)?$/i;

export async function resolveRevision(
  host: Host,
  { repo: given, revisions, aggregate }: HostInput<'ResolveRevision'>,
): Promise<HostResult<'ResolveRevision'>> {
  const readsBranch = !revisions.every(isCommit);
  const repo = await (readsBranch ? upToDate : holding)(host, given, revisions.filter(isCommit));
  if (aggregate && readsBranch && !repo.shared) await fetchIfConnected(host, repo, { aggregate });
  const repository = await Repository.open(repo.path);
  for (const revision of revisions) {
    const commit = isCommit(revision)
      ? await repository.resolve(`${revision}^{commit}`)
      : await findBranch(repository, repo, revision);
    if (commit === null) continue;
    const [tree, entries, parent] = await Promise.all([
      treeOf(repository, commit),
      listTree(repository, commit),
      repository.resolve(`${commit}^`),
    ]);
    const empty = entries.every(({ path }) => NOT_CODE.test(path));
    return { commit, tree, empty, ...(parent && { parent }) };
  }
  return null;
}
