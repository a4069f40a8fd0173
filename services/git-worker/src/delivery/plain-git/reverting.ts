import { type ChangeContent, likenessesOf } from '@bloom/contracts';
import { writeScratchCommit } from '../../repository/commits.ts';
import {
  fingerprintsOf,
  fingerprintsOfLanding,
  listCommits,
} from '../../repository/fingerprints.ts';
import type { Repository } from '../../repository/repository.ts';
import { revertTree, type TreeResult } from './merging.ts';

type Revert = Extract<ChangeContent, { kind: 'revert' }>;

const COMMITS_SEARCHED = 5000;

/**
 * Undoes a landing, also where a person has since rewritten the target. The landing's own commit is
 * tried first, as it holds nothing that they added. If that is gone or conflicts, its copies are.
 */
export async function revertLanding(
  repository: Repository,
  tip: string,
  { commit, fingerprints }: Revert,
): Promise<TreeResult> {
  const exists = (await repository.resolve(`${commit}^{commit}`)) !== null;
  const direct = exists ? await revertTree(repository, tip, commit) : { conflicts: [] };
  if ('tree' in direct || (exists && (await repository.contains(tip, commit)))) return direct;

  const known = fingerprints ?? (exists ? await fingerprintsOfLanding(repository, commit) : []);
  const copies = await findCopies(repository, tip, known ?? []);
  let [result, head]: [TreeResult, string] = [direct, tip];
  for (const copy of copies) {
    result = await revertTree(repository, head, copy);
    if (!('tree' in result)) break;
    head = await writeScratchCommit(repository, { ...result, parents: [head], message: copy });
  }
  return result;
}

/** Newest first. None unless each commit has one, as half a revert would pass for a whole one. */
async function findCopies(repository: Repository, tip: string, fingerprints: string[]) {
  const commits = await listCommits(repository, [tip], COMMITS_SEARCHED);
  const alike = new Map<string, string[]>();
  for (const [commit, fingerprint] of await fingerprintsOf(repository, commits)) {
    for (const key of likenessesOf(fingerprint))
      alike.set(key, [...(alike.get(key) ?? []), commit]);
  }
  const copies = new Set<string>();
  for (const fingerprint of fingerprints) {
    const found = likenessesOf(fingerprint).map((key) => alike.get(key));
    for (const copy of found.find(Boolean) ?? []) copies.add(copy);
  }
  return copies.size === fingerprints.length ? commits.filter((each) => copies.has(each)) : [];
}
