import { type Difference, differenceOf } from '@bloom/contracts';
import { asChildOf, markedMerge } from '../delivery/plain-git/merging.ts';
import { hasWhole } from '../repository/commits.ts';
import type { Repository } from '../repository/repository.ts';
import { listChanges } from '../repository/trees.ts';
import { readDiff } from './diff.ts';

interface Span {
  base: string;
  head: string;
}

/**
 * How `work` differs from the change that was approved. That change is first moved onto the work's
 * base, so what the target has gained since is no difference, and a conflict's resolution is one.
 */
export async function differenceFrom(
  repository: Repository,
  approved: Span,
  work: Span,
  hide: (text: string) => string,
): Promise<Difference | undefined> {
  if (!(await hasWhole(repository, approved.base, approved.head))) return;
  const side = (commit: string) => asChildOf(repository, approved.base, commit);
  const expected = await markedMerge(repository, await side(work.base), await side(approved.head));

  const files = (await listChanges(repository, expected, work.head)).map(({ path }) => hide(path));
  const patch = await readDiff(repository, expected, work.head);
  return patch
    ? differenceOf(files, hide(patch.toString()))
    : { ...differenceOf(files, ''), cut: true };
}
