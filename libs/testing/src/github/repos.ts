import { join } from 'node:path';
import { demand, may, tokenAllows } from './accounts.ts';
import { makeBare } from './bare.ts';
import { found, ok, paged, refuse } from './replies.ts';
import { repoView } from './views.ts';

export function addRepo(
  world,
  fullName,
  { branch = 'main', parent = undefined, isPrivate = false, settings = {} },
) {
  const [owner, name] = fullName.split('/');
  const repo = {
    id: world.nextId(),
    owner,
    name,
    fullName,
    parent,
    private: isPrivate,
    url: `${world.url}/${fullName}`,
    defaultBranch: branch,
    pushedAt: world.stamp(),
    settings: {
      archived: false,
      has_issues: true,
      allow_merge_commit: true,
      allow_squash_merge: true,
      allow_rebase_merge: true,
      ...settings,
    },
    lfs: new Map(),
    bare: makeBare(join(world.folder, `${fullName}.git`), branch),
    branches: new Map(),
    collaborators: new Map([[owner, 'admin']]),
    /** By branch: `classic` protection and a `ruleset`, each as `protect` takes it. */
    protections: new Map(),
    /** Pull requests too: they are the ones with a `head`. */
    issues: [],
    labels: [],
    milestones: [],
    hooks: [],
    runs: [],
    statuses: [],
    mergeQueue: [],
    signers: [],
  };
  world.repos.set(fullName.toLowerCase(), repo);
  return repo;
}

/** What classic protection and the ruleset ask of a branch, together. */
export function rulesOf(repo, branch) {
  const all = Object.values(repo.protections.get(branch) ?? {});
  return {
    protected: all.length > 0,
    checks: all.flatMap((each) => each.checks ?? []),
    strict: all.some((each) => each.strict),
    approvals: Math.max(0, ...all.map((each) => each.approvals ?? 0)),
    linear: all.some((each) => each.linear),
    methods: all.find((each) => each.methods)?.methods,
    mergeQueue: all.some((each) => each.mergeQueue),
    signatures: all.some((each) => each.signatures),
  };
}

export const protectedRefs = (repo) =>
  [...repo.protections.keys()].map((name) => `refs/heads/${name}`).join(' ');

function rulesetView({
  approvals = 0,
  methods,
  checks,
  strict = false,
  linear,
  mergeQueue,
  signatures,
}) {
  const parameters = { required_approving_review_count: approvals, allowed_merge_methods: methods };
  return [
    { type: 'pull_request', parameters },
    checks && {
      type: 'required_status_checks',
      parameters: {
        required_status_checks: checks.map((context) => ({ context })),
        strict_required_status_checks_policy: strict,
      },
    },
    linear && { type: 'required_linear_history' },
    signatures && { type: 'required_signatures' },
    mergeQueue && { type: 'merge_queue', parameters: { merge_method: 'SQUASH' } },
  ].filter(Boolean);
}

export const repoOperations = {
  'repos/get'({ repo, caller }) {
    // An installation's own access does not show here.
    const has = (level) => !caller.app && may(caller, repo, level);
    return ok({
      ...repoView(repo),
      permissions: { admin: has('admin'), push: has('write'), pull: !caller.app },
    });
  },

  'repos/get-branch'({ repo, branch }) {
    const classic = repo.protections.get(branch)?.classic;
    return ok({
      name: branch,
      commit: { sha: found(repo.branches.get(branch)) },
      protected: repo.protections.has(branch),
      protection: {
        enabled: !!classic,
        required_status_checks: { contexts: classic?.checks ?? [] },
      },
    });
  },

  'repos/get-branch-protection'({ repo, caller, branch }) {
    if (caller.app && !caller.app.permissions.administration)
      refuse(403, 'Resource not accessible by integration');
    if (!caller.app && !may(caller, repo, 'admin')) refuse(404, 'Not Found');
    if (!tokenAllows(caller, { private: true }, 'read', 'administration'))
      refuse(403, 'Resource not accessible by personal access token');
    const {
      checks,
      strict = false,
      approvals = 0,
      linear = false,
      signatures = false,
    } = repo.protections.get(branch)?.classic ?? refuse(404, 'Branch not protected');
    return ok({
      required_status_checks: checks && { contexts: checks, strict },
      required_pull_request_reviews: { required_approving_review_count: approvals },
      required_linear_history: { enabled: linear },
      required_signatures: { enabled: signatures },
    });
  },

  'repos/get-branch-rules'({ repo, branch }) {
    const ruleset = repo.protections.get(branch)?.ruleset;
    const authors = repo.authorsEnding && {
      type: 'commit_author_email_pattern',
      parameters: { operator: 'ends_with', pattern: repo.authorsEnding },
    };
    return paged([...(ruleset ? rulesetView(ruleset) : []), ...(authors ? [authors] : [])]);
  },

  /** Only as far as Bloom uses it: to learn whether it may, by a ref that exists. */
  'git/create-ref'(request) {
    demand(request, 'write');
    if (!request.repo.branches.has(request.body.ref.replace('refs/heads/', '')))
      throw new Error('the stand-in makes no ref');
    refuse(422, 'Reference already exists');
  },
};
