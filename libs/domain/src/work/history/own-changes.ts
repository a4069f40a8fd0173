// What a project has itself brought to a repo's target, for showing it or taking it out.
import { BASE_FIX, type ChangeContent, type Landed, type Repo } from '@bloom/contracts';
import { sure } from '../../kernel/recorder.ts';
import { isBranch, mainTarget, repoOf } from '../../records/project/state.ts';
import { type Task, taskOf } from '../tasks/state.ts';
import type { Landing, Work } from './state.ts';

/** With more landings than this, their fingerprints would not fit in one message. */
const MOST_WITH_FINGERPRINTS = 100;

function asLanded({ commit, fingerprints, head, pull }: Landing): Landed {
  return { commit, ...(fingerprints && { fingerprints }), ...(pull && head && { head }) };
}

/** One commit that the project landed in a repo, on any branch. */
export function findLanded(state: Work, repo: Repo, commit: string): Landed | undefined {
  const { landings, documents } = state.history;
  const landing = landings.find(
    (each) => each.commit === commit && taskOf(state, each.task).spec.repo === repo.name,
  );
  if (landing) return asLanded(landing);
  return documents.some((each) => each.commit === commit && each.repo === repo.name)
    ? { commit }
    : undefined;
}

/**
 * Oldest first. It leaves out a change together with its revert, all that a revert of the whole
 * project has undone, and the mending of a target that failed `verify`, which the repo needs with or
 * without the project.
 */
export function ownChanges(state: Work, repo: Repo): Landed[] {
  const { landings, documents } = state.history;
  const onTarget = landings.filter(({ task, target }) => {
    const { spec } = taskOf(state, task);
    return spec.repo === repo.name && target === mainTarget(repo) && spec.kind !== BASE_FIX;
  });
  const left = new Map(onTarget.map((landing) => [landing.commit, landing]));
  for (const { task, commit } of onTarget.toReversed()) {
    const undone = taskOf(state, task).reverts?.commit;
    if (undone && left.has(commit) && left.delete(undone)) left.delete(commit);
  }
  const standing = [...left.values()];
  const undoneAt = standing.findLastIndex(({ task }) => {
    const { reverts, work } = taskOf(state, task);
    // An agent's revert may have left something, which the diff must then show.
    return reverts && !reverts.commit && !work;
  });
  const since = standing[undoneAt]?.at;
  const all = [
    ...documents
      .filter(isBranch({ repo: repo.name, branch: mainTarget(repo) }))
      .filter(({ at }) => !since || Date.parse(at) > Date.parse(since))
      .map(({ commit, at }) => ({ at, landed: { commit } })),
    ...standing
      .slice(undoneAt + 1)
      .map((landing) => ({ at: landing.at, landed: asLanded(landing) })),
  ];
  return all
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .map(({ landed }) =>
      all.length > MOST_WITH_FINGERPRINTS ? { ...landed, fingerprints: undefined } : landed,
    );
}

/** The change that git is to make for a revert's task. */
export function revertOf(state: Work, { spec, reverts }: Task): ChangeContent {
  const commit = reverts?.commit;
  if (commit) {
    const landing = state.history.landings.find((each) => each.commit === commit);
    return { kind: 'revert', ...(landing ? asLanded(landing) : { commit }) };
  }
  const [last, ...earlier] = ownChanges(state, sure(repoOf(state, spec.repo), 'repo')).reverse();
  return { kind: 'revert', ...sure(last, 'change to revert'), earlier };
}
