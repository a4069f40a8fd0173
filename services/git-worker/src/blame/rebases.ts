import { type BlameQuestion, likenessesOf } from '@bloom/contracts';
import { fingerprintsOf } from '../repository/fingerprints.ts';
import type { Repository } from '../repository/repository.ts';

type Merged = NonNullable<BlameQuestion['merged']>;

/**
 * A rebase puts copies of a change's commits on the first-parent line, whether GitHub merged it that
 * way or a person flattened Bloom's merge. Gives the landing of each of `commits` that is such a
 * copy, for as long as the repo has the originals. `commits` has their fingerprints.
 */
export async function rebasedInto(
  repository: Repository,
  tip: string,
  commits: Map<string, string>,
  merged: Merged,
): Promise<Map<string, string>> {
  const landings = new Map<string, string>();
  if (commits.size === 0 || merged.length === 0) return landings;
  const originals = await originalsOf(repository, tip, merged);
  const alike = new Map<string, string | undefined>();
  for (const [original, fingerprint] of await fingerprintsOf(repository, [...originals.keys()])) {
    for (const key of likenessesOf(fingerprint)) {
      if (!alike.has(key)) alike.set(key, originals.get(original));
    }
  }

  const known = new Set(merged.map(({ commit }) => commit));
  for (const [commit, fingerprint] of commits) {
    const [landing] = likenessesOf(fingerprint).flatMap((key) => alike.get(key) ?? []);
    if (landing && !known.has(commit)) landings.set(commit, landing);
  }
  return landings;
}

/** The commits of each landing's work that `tip` does not hold, each with its earliest landing. */
async function originalsOf(repository: Repository, tip: string, merged: Merged) {
  const input = [...merged.flatMap(({ commit, head }) => [commit, head]), `^${tip}`, ''].join('\n');
  const args = ['rev-list', '--parents', '--ignore-missing', '--missing=allow-any', '--stdin'];
  const rows = (await repository.git(args, { input })).split('\n').map((row) => row.split(' '));
  const parents = new Map(rows.map(([commit = '', ...others]) => [commit, others]));
  const ancestry = (...starts: string[]) => {
    const found = new Set(starts.filter((commit) => parents.has(commit)));
    for (const commit of found) {
      for (const parent of parents.get(commit) ?? []) if (parents.has(parent)) found.add(parent);
    }
    return found;
  };

  const originals = new Map<string, string>();
  for (const { commit, head } of merged) {
    const earlier = ancestry(parents.get(commit)?.[0] ?? '');
    for (const each of ancestry(commit, head)) {
      if (!earlier.has(each) && !originals.has(each)) originals.set(each, commit);
    }
  }
  return originals;
}
