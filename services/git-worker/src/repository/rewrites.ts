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

/** What is learned of a target. */
export interface Sighting {
  tip: string;
  /** Branches whose work this one is given. It may hold whatever they have seen of the target. */
  others?: string[];
  /** Commits of this branch that once landed on the target, and that it no longer holds. */
  removed?: string[];
}

/** The record as it must be now, or null where it is so already. */
export async function recordWith(
  repository: Repository,
  course: Course,
  { tip, others = [], removed = [] }: Sighting,
) {
  const recordOf = (branch: string) =>
    repository.resolve(ownRefs.seenOfTarget({ ...course, branch }));
  const own = await recordOf(course.branch);
  const theirs = await Promise.all(others.map(recordOf));
  const earlier = await notHeldBy(repository, tip, [own, ...theirs, ...removed]);
  if (earlier.length === 0) return own === tip ? null : tip;
  if (own && (await notHeldBy(repository, own, [tip, ...earlier])).length === 0) {
    const [one, other] = await Promise.all(
      [own, tip].map((id) => repository.resolve(`${id}^{tree}`)),
    );
    if (one === other) return null;
  }
  return asSuccessorOf(repository, earlier, tip);
}

async function notHeldBy(repository: Repository, holder: string, commits: (string | null)[]) {
  const missing = [];
  for (const commit of new Set(commits)) {
    if (commit && commit !== holder && !(await repository.contains(holder, commit)))
      missing.push(commit);
  }
  return missing;
}

/** The newest commits that `head` has from the target, and that the target at `tip` no longer has. */
export async function droppedFrom(
  repository: Repository,
  course: Course,
  { head, tip }: { head: string; tip: string },
): Promise<string[]> {
  const record = await repository.resolve(ownRefs.seenOfTarget(course));
  if (record === null || (await notHeldBy(repository, tip, [record])).length === 0) return [];
  const forks = await repository.ask(['merge-base', '--all', head, record, tip]);
  return notHeldBy(repository, tip, forks?.split('\n') ?? []);
}

/** What to compare or merge `head` with, in place of `tip`, so that only its own difference counts. */
export async function targetFor(
  repository: Repository,
  course: Course,
  commits: { head: string; tip: string },
): Promise<string> {
  return asSuccessorOf(repository, await droppedFrom(repository, course, commits), commits.tip);
}
