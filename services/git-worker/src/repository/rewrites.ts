// An owner may drop, amend or rebase commits of a target after work was built on them. The work
// still descends from those commits, and a plain merge would bring them back. So for each branch
// Bloom records all that it has seen of the target, in one commit: the target's head, or after a
// rewrite a merge that has the head's files and descends from the dropped commits too. Against that
// record, git's own merges see the work's own difference and nothing else.
import { writeScratchCommit } from './commits.ts';
import { ownRefs } from './own-refs.ts';
import type { Repository } from './repository.ts';

/** A branch, and the one that its work is for. */
export interface Course {
  branch: string;
  target: string;
}

/** A commit with the files of `tip` that descends from `earlier` too; `tip` itself if there are none. */
export async function asSuccessorOf(repository: Repository, earlier: string[], tip: string) {
  if (earlier.length === 0) return tip;
  return writeScratchCommit(repository, {
    tree: `${tip}^{tree}`,
    parents: [tip, ...earlier],
    message: 'The target as it is, after its history was rewritten\n',
  });
}

/** The record as it must be now that the target is at `tip`. Null where it is so already. */
export async function recordWith(repository: Repository, course: Course, tip: string) {
  const record = await repository.resolve(ownRefs.seenOfTarget(course));
  if (record === tip) return null;
  if (record === null || (await repository.contains(tip, record))) return tip;
  const trees = await repository.git(['rev-parse', `${record}^{tree}`, `${tip}^{tree}`]);
  const isCurrent =
    new Set(trees.split('\n')).size === 1 && (await repository.contains(record, tip));
  return isCurrent ? null : asSuccessorOf(repository, [record], tip);
}

/** The newest commits that `head` has from the target, and that the target at `tip` no longer has. */
export async function droppedFrom(
  repository: Repository,
  course: Course,
  { head, tip }: { head: string; tip: string },
): Promise<string[]> {
  const record = await repository.resolve(ownRefs.seenOfTarget(course));
  if (record === null || record === tip || (await repository.contains(tip, record))) return [];
  const forks = await repository.ask(['merge-base', '--all', head, record, tip]);
  const dropped = [];
  for (const fork of forks?.split('\n') ?? []) {
    if (!(await repository.contains(tip, fork))) dropped.push(fork);
  }
  return dropped;
}

/** What to compare or merge `head` with, in place of `tip`, so that only its own difference counts. */
export async function targetFor(
  repository: Repository,
  course: Course,
  commits: { head: string; tip: string },
): Promise<string> {
  return asSuccessorOf(repository, await droppedFrom(repository, course, commits), commits.tip);
}
