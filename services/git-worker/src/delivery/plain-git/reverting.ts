import { type ChangeContent, type Landed, likenessesOf } from '@bloom/contracts';
import { writeScratchCommit } from '../../repository/commits.ts';
import {
  fingerprintsOf,
  fingerprintsOfLanding,
  listCommits,
} from '../../repository/fingerprints.ts';
import type { Repository } from '../../repository/repository.ts';
import { asChildOf, revertTree, type TreeResult } from './merging.ts';

type Revert = Extract<ChangeContent, { kind: 'revert' }>;

const COMMITS_SEARCHED = 5000;

/** Undoes each in turn, newest first. One conflict fails them all. */
export async function revertLandings(
  repository: Repository,
  tip: string,
  { earlier = [], ...last }: Revert,
): Promise<TreeResult> {
  let result = await revertLanding(repository, { tip, files: tip }, last);
  for (const landed of earlier) {
    if (!('tree' in result)) break;
    const files = await writeScratchCommit(repository, {
      ...result,
      parents: [tip],
      message: landed.commit,
    });
    result = await revertLanding(repository, { tip, files }, landed);
  }
  return result;
}

/**
 * A commit whose difference from its first parent is the whole of a landing. That is the landing's own
 * commit, unless GitHub has rebased its pull request. Null if the repo has lost it.
 */
export async function wholeLanding(
  repository: Repository,
  { commit, head, fingerprints = [] }: Landed,
) {
  if ((await repository.resolve(`${commit}^{commit}`)) === null) return null;
  if (!head || (await repository.resolve(`${commit}^2`))) return commit;

  // The pull request's own diff will not do: it holds any change that the target had made too.
  const range = ['--ignore-missing', head, `^${commit}`];
  const originals = await listCommits(repository, range, COMMITS_SEARCHED);
  const known = [...fingerprints, ...(await fingerprintsOf(repository, originals)).values()];
  const likenesses = new Set(known.flatMap(likenessesOf));
  const most = Math.max(originals.length, fingerprints.length);
  const line = await listCommits(repository, ['--first-parent', commit], most);
  let firstCopy = commit;
  for (const [each, fingerprint] of await fingerprintsOf(repository, line)) {
    if (!likenessesOf(fingerprint).some((key) => likenesses.has(key))) break;
    firstCopy = each;
  }
  const before = firstCopy !== commit && (await repository.resolve(`${firstCopy}^1`));
  return before ? asChildOf(repository, before, commit) : commit;
}

/**
 * Undoes a landing, also where a person has since rewritten the target. The landing's own commit is
 * tried first, as it holds nothing that they added. If that is gone or conflicts, its copies are.
 */
async function revertLanding(
  repository: Repository,
  { tip, files }: { tip: string; files: string },
  landed: Landed,
): Promise<TreeResult> {
  const { commit, fingerprints } = landed;
  const whole = await wholeLanding(repository, landed);
  const exists = whole !== null;
  const direct = exists ? await revertTree(repository, files, whole) : { conflicts: [] };
  if ('tree' in direct || (exists && (await repository.contains(tip, commit)))) return direct;

  const known = fingerprints ?? (exists ? await fingerprintsOfLanding(repository, commit) : []);
  const copies = await findCopies(repository, tip, known ?? []);
  let [result, head]: [TreeResult, string] = [direct, files];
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
