import type { BlamedCommit, BlameQuestion } from '@bloom/contracts';
import type { Repository } from '../repository/repository.ts';
import { describeCommits } from './commits.ts';

/** What a rebase leaves as it was. */
const signature = ({ author, time, subject }: BlamedCommit) =>
  JSON.stringify([author, Date.parse(time), subject]);

/**
 * A rebase merge puts copies of a change's commits on the first-parent `line`, and only the last is
 * its landing. Gives that landing for each of `commits` that is an earlier copy.
 */
export async function rebasedInto(
  repository: Repository,
  line: string[],
  commits: BlamedCommit[],
  merged: NonNullable<BlameQuestion['merged']>,
): Promise<Map<string, string>> {
  const heads = new Map(merged.map(({ commit, head }) => [commit, head]));
  const described = new Map(commits.map((each) => [each.commit, each]));
  const landings = new Map<string, string>();
  let before: BlamedCommit[] = [];

  for (const commit of line) {
    const head = heads.get(commit);
    const candidate = described.get(commit);
    if (head === undefined) {
      if (candidate) before.push(candidate);
      continue;
    }
    if (before.length > 0) {
      const originals = await describeCommits(repository, [head, `^${commit}`], '--no-merges');
      const signatures = new Set(originals.map(signature));
      for (const copy of before) {
        if (signatures.has(signature(copy))) landings.set(copy.commit, commit);
      }
    }
    before = [];
  }
  return landings;
}
