import type { Change, Convention } from '@bloom/contracts';
import { writeCommit } from '../../repository/commits.ts';
import type { Repository } from '../../repository/repository.ts';
import { signsCommits } from '../../repository/signing.ts';
import { commitMessage } from '../message.ts';
import { takenIn } from './catching-up.ts';

interface Landing {
  /** The commit that the change lands on, and the tree once it has. */
  tip: string;
  tree: string;
  convention: Convention;
  /** Commits under the work that the target has dropped, and that must stay out of its history. */
  dropped: string[];
}

/** Writes the commit that puts `change` on the target's first-parent line. */
export async function writeLanding(
  repository: Repository,
  change: Change,
  { tip, tree, convention, dropped }: Landing,
): Promise<string> {
  const write = (message: string, ...others: string[]) =>
    writeCommit(repository, { tree, parents: [tip, ...others], message });
  const { content, repo, from, task, target } = change;
  if (content.kind !== 'work') return write(commitMessage(change, convention));

  const merged = from ? `branch '${from}'` : task ? `task ${task}` : 'the change';
  // For where the title is in the history that is merged already.
  const asMerge = () => commitMessage({ ...change, message: `Merge ${merged} into ${target}` });
  if (
    repo.mergeStyle !== 'squash' &&
    dropped.length === 0 &&
    (await mayKeepCommits(repository, change, content.head, tip))
  ) {
    return write(from ? asMerge() : commitMessage(change, convention), content.head);
  }
  const squash = await write(
    commitMessage(change, convention, [content.head, ...dropped].join(' ')),
  );
  const other = await takenIn(repository, repo, content.takesIn, content.head);
  // `other` comes before the squash, so that `git blame` gives its lines to their own authors.
  if (other) return write(asMerge(), other, squash);
  return repo.mergeStyle === 'merge' ? write(asMerge(), squash) : squash;
}

/** An agent's own commits are unsigned, and may hold what a hook later refused. */
async function mayKeepCommits(repository: Repository, change: Change, head: string, tip: string) {
  // What has landed on one branch was Bloom's to write, and has met the hooks there.
  if (!change.from) return !change.passedHooks && !signsCommits(repository);
  if (!signsCommits(repository)) return true;
  const commits = await repository.git(['rev-list', '--header', head, `^${tip}`, '--']);
  return commits.split('\0').every((commit) => commit.trim() === '' || /^gpgsig/m.test(commit));
}
