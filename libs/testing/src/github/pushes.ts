import { announce, setState } from './issues.ts';

const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +([\w.-]+\/[\w.-]+)?#(\d+)/gi;
const NOTHING = '0'.repeat(40);

/** Copies a pull request's head to `refs/pull/N/head`, which is how a fork's commits get here. */
export function fetchHead(repo, { number, head }) {
  const ref = `refs/pull/${number}/head`;
  if (head.repo === repo) repo.bare.git(['update-ref', ref, head.sha]);
  else repo.bare.git(['fetch', '--quiet', head.repo.bare.path, `+refs/heads/${head.ref}:${ref}`]);
}

export function markMerged(request, pull, commit) {
  const { world, repo } = request;
  Object.assign(pull, { merged_at: world.stamp(), merge_commit_sha: commit });
  setState(request, pull, 'closed');
  if (pull.base.ref !== repo.defaultBranch) return;
  const said = `${pull.body}\n${repo.bare.git(['log', '-1', '--format=%B', commit])}`;
  for (const [, name = repo.fullName, number] of said.matchAll(CLOSING)) {
    if (name !== repo.fullName) continue;
    if (repo.issues[number - 1]) setState(request, repo.issues[number - 1], 'closed');
  }
}

/** Brings the records up to date with a bare repo whose branches may have moved. */
export function noticePush(world, repo, caller) {
  const [before, after] = [repo.branches, repo.bare.branches()];
  repo.branches = after;
  for (const branch of new Set([...before.keys(), ...after.keys()])) {
    const [from = NOTHING, to = NOTHING] = [before.get(branch), after.get(branch)];
    if (from === to) continue;
    repo.pushedAt = world.stamp();
    const flags = { created: from === NOTHING, deleted: to === NOTHING };
    world.emit(repo, caller.login, 'push', {
      ref: `refs/heads/${branch}`,
      before: from,
      after: to,
      ...flags,
    });

    for (const target of [repo, repo.parent].filter(Boolean)) {
      const request = { world, repo: target, caller };
      for (const pull of target.issues.filter(({ head, state }) => head && state === 'open')) {
        const [isHead, isBase] = [pull.head, pull.base].map(
          (side) => side.repo === repo && side.ref === branch,
        );
        if ((isHead || isBase) && flags.deleted) setState(request, pull, 'closed');
        else if (isBase && repo.bare.holds(to, pull.head.sha)) markMerged(request, pull, to);
        else if (isHead) {
          pull.head.sha = to;
          pull.base.sha = target.branches.get(pull.base.ref);
          fetchHead(target, pull);
          target.mergeQueue = target.mergeQueue.filter((each) => each !== pull);
          announce(request, pull, 'synchronize', { before: from, after: to });
        }
      }
    }
  }
}
