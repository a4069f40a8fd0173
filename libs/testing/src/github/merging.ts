import { randomUUID } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { demand, may, userView } from './accounts.ts';
import { gitIn } from './bare.ts';
import { resultsOn } from './checks.ts';
import { announce } from './issues.ts';
import { markMerged, noticePush } from './pushes.ts';
import { found, ok, refuse } from './replies.ts';
import { rulesOf } from './repos.ts';

const SETTINGS = {
  merge: 'allow_merge_commit',
  squash: 'allow_squash_merge',
  rebase: 'allow_rebase_merge',
};

export const pullOf = ({ repo, pull_number }) =>
  found(repo.issues.find(({ number, head }) => number === pull_number && head));

/** Each commit of a pull request, with what GitHub makes of its signature. */
export const commitsOf = (repo, { base, head }) =>
  repo.bare.commits(repo.branches.get(base.ref), head.sha).map(({ sha, isSigned, committer }) => {
    const reason = !isSigned
      ? 'unsigned'
      : repo.signers.includes(committer)
        ? 'valid'
        : 'unknown_key';
    return { sha, commit: { verification: { verified: reason === 'valid', reason } } };
  });

/** GitHub's `mergeable_state`, and what it says when asked to merge in that state. */
export function mergeability(repo, pull) {
  const [base, head] = [repo.branches.get(pull.base.ref), pull.head.sha];
  const rules = rulesOf(repo, pull.base.ref);
  if (pull.state !== 'open') return { state: 'unknown', obstacle: 'Pull Request is not mergeable' };
  if (!repo.bare.mergedTree(base, head))
    return { state: 'dirty', obstacle: 'Pull Request is not mergeable' };
  if (pull.draft) return { state: 'draft', obstacle: 'Pull Request is still a draft' };
  if (rules.strict && !rules.mergeQueue && !repo.bare.holds(head, base)) {
    return { state: 'behind', obstacle: 'Head branch is out of date' };
  }
  if (rules.signatures && commitsOf(repo, pull).some(({ commit }) => !commit.verification.verified))
    return { state: 'blocked', obstacle: 'Commits must have verified signatures.' };
  const results = resultsOn(repo, head);
  const lacking = rules.checks.find(
    (check) => !results.some(([name, passed]) => name === check && passed),
  );
  if (lacking)
    return { state: 'blocked', obstacle: `Required status check "${lacking}" is expected.` };

  const counted = pull.reviews.filter(
    ({ user, state }) =>
      !['COMMENTED', 'PENDING'].includes(state) && may({ login: user }, repo, 'write'),
  );
  const verdicts = [...new Map(counted.map(({ user, state }) => [user, state])).values()];
  const approvals = verdicts.filter((state) => state === 'APPROVED').length;
  if (
    approvals < rules.approvals ||
    (rules.approvals > 0 && verdicts.includes('CHANGES_REQUESTED'))
  ) {
    return {
      state: 'blocked',
      obstacle: `At least ${rules.approvals} approving review is required by reviewers with write access.`,
    };
  }
  return { state: results.every(([, passed]) => passed) ? 'clean' : 'unstable' };
}

function rebase({ world, repo }, base, head) {
  const { git, attempt } = gitIn(mkdtempSync(join(world.folder, 'rebase-')));
  git(['clone', '--quiet', '--shared', '--no-checkout', repo.bare.path, '.']);
  git(['checkout', '--quiet', '--detach', head]);
  if (attempt(['rebase', '--force-rebase', base]) === undefined)
    refuse(405, "This branch can't be rebased");
  git(['push', '--quiet', '--force', 'origin', 'HEAD:refs/rebased/latest']);
  return git(['rev-parse', 'HEAD']);
}

function land(request, pull, { merge_method: method, commit_title, commit_message }) {
  const { world, repo, caller } = request;
  const [base, head] = [repo.branches.get(pull.base.ref), pull.head.sha];
  const title =
    commit_title ??
    (method === 'merge' ? `Merge pull request #${pull.number}` : `${pull.title} (#${pull.number})`);
  const parents = (method === 'merge' ? [base, head] : [base]).flatMap((parent) => ['-p', parent]);
  const options = { login: pull.user, input: `${title}\n\n${commit_message ?? ''}` };
  const commit =
    method === 'rebase'
      ? rebase(request, base, head)
      : repo.bare.git(['commit-tree', repo.bare.mergedTree(base, head), ...parents], options);
  repo.bare.git(['update-ref', `refs/heads/${pull.base.ref}`, commit, base]);
  markMerged(request, pull, commit);
  noticePush(world, repo, caller);
  return commit;
}

/** Merges what waits in the queue, in order, and drops what can no longer be merged. */
export function runMergeQueue(world, repo, { failing = false } = {}) {
  const request = { world, repo, caller: { login: 'github-merge-queue[bot]' } };
  for (const pull of repo.mergeQueue.splice(0)) {
    pull.events.push({ event: 'removed_from_merge_queue', actor: userView(request.caller.login) });
    if (failing || mergeability(repo, pull).obstacle) announce(request, pull, 'dequeued');
    else land(request, pull, { merge_method: 'squash' });
  }
}

function mergeNow(request, pull) {
  const { repo, body } = request;
  const { sha = pull.head.sha, merge_method = 'merge' } = body;
  const { linear, methods, mergeQueue } = rulesOf(repo, pull.base.ref);
  if (sha !== pull.head.sha)
    refuse(409, 'Head branch was modified. Review and try the merge again.');
  const { obstacle } = mergeability(repo, pull);
  if (obstacle) refuse(405, obstacle);
  if (mergeQueue) refuse(405, 'Changes must be made through the merge queue');
  if (
    !repo.settings[SETTINGS[merge_method]] ||
    methods?.includes(merge_method) === false ||
    (linear && merge_method === 'merge')
  ) {
    refuse(405, `The ${merge_method} method is not allowed on this repository.`);
  }
  return land(request, pull, { ...body, merge_method });
}

const result = (status, message, fields = {}) => ({ status, details: { message, ...fields } });

function mergeInBackground(request, pull) {
  const { repo, body } = request;
  if (!rulesOf(repo, pull.base.ref).mergeQueue || body.merge_action === 'direct_merge') {
    if (body.merge_action === 'merge_queue') return result('failed', 'There is no merge queue.');
    try {
      return result('merged', 'Merged', { sha: mergeNow(request, pull) });
    } catch (error) {
      if (!error.status) throw error;
      return result('failed', error.message);
    }
  }
  const moved = (body.sha ?? pull.head.sha) !== pull.head.sha;
  const obstacle = moved ? 'Head branch was modified.' : mergeability(repo, pull).obstacle;
  if (obstacle) return result('failed', obstacle);
  repo.mergeQueue.push(pull);
  announce(request, pull, 'enqueued');
  return result('enqueued', 'Added to the merge queue');
}

export const mergeOperations = {
  'pulls/merge'(request) {
    demand(request, 'write');
    return ok({
      sha: mergeNow(request, pullOf(request)),
      merged: true,
      message: 'Pull Request successfully merged',
    });
  },

  'pulls/merge-async'(request) {
    demand(request, 'write');
    const pull = pullOf(request);
    if (pull.merged_at) return ok(result('merged', 'Merged', { sha: pull.merge_commit_sha }));
    if (pull.state !== 'open' || pull.draft)
      return { status: 400, body: result('failed', 'Not ready to merge') };
    if (request.repo.mergeQueue.includes(pull))
      return ok(result('enqueued', 'Already in the merge queue'));
    const uuid = randomUUID();
    pull.mergeResults.set(uuid, mergeInBackground(request, pull));
    return {
      status: 202,
      body: result('pending', 'Accepted', { uuid, expected_head_sha: pull.head.sha }),
    };
  },

  'pulls/get-merge-async-result': (request) =>
    ok(found(pullOf(request).mergeResults.get(request.uuid))),
};
