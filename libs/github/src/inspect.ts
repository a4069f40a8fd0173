import { z } from 'zod';
import type { Api } from './api.ts';
import { unless } from './failures.ts';
import type { BranchRules, GitAccess, MergeMethod, RepoReport } from './types.ts';

const Repo = z.object({
  full_name: z.string(),
  html_url: z.string(),
  clone_url: z.url(),
  default_branch: z.string(),
  archived: z.boolean(),
  has_issues: z.boolean(),
  permissions: z.object({ admin: z.boolean(), push: z.boolean() }).optional(),
  allow_squash_merge: z.boolean().default(true),
  allow_merge_commit: z.boolean().default(true),
  allow_rebase_merge: z.boolean().default(true),
});

const RequiredChecks = z.object({
  contexts: z.array(z.string()).default([]),
  strict: z.boolean().default(false),
});

const Branch = z.object({
  commit: z.object({ sha: z.string() }),
  protection: z
    .object({ enabled: z.boolean().optional(), required_status_checks: RequiredChecks.optional() })
    .optional(),
});

const Protection = z.object({
  required_status_checks: RequiredChecks.optional(),
  required_pull_request_reviews: z
    .object({ required_approving_review_count: z.number().default(0) })
    .optional(),
  required_linear_history: z.object({ enabled: z.boolean() }).optional(),
});

const Rule = z.object({
  type: z.string(),
  parameters: z
    .object({
      required_approving_review_count: z.number().optional(),
      allowed_merge_methods: z.array(z.string()).optional(),
      required_status_checks: z.array(z.object({ context: z.string() })).optional(),
      strict_required_status_checks_policy: z.boolean().optional(),
    })
    .default({}),
});

const BARS_PUSHES = ['pull_request', 'required_status_checks', 'merge_queue', 'update'];

const APP_NEEDS = {
  contents: 'write',
  issues: 'write',
  pull_requests: 'write',
  checks: 'read',
  statuses: 'read',
};

/** Classic protection and rulesets both apply, and the stricter wins. */
export async function branchRules(api: Api, branch: string): Promise<BranchRules> {
  const [repo, found, rules = []] = await Promise.all([
    api.get('', Repo),
    unless([404], api.get('/branches/{branch}', Branch, { branch })),
    // A private repo on the free plan has no rulesets, and says so with 403.
    unless([403, 404], api.list('/rules/branches/{branch}', Rule, { branch })),
  ]);
  const classic = found?.protection?.enabled ?? false;
  const protection = classic
    ? await unless([403, 404], api.get('/branches/{branch}/protection', Protection, { branch }))
    : undefined;
  const checks = protection?.required_status_checks ?? found?.protection?.required_status_checks;
  const has = (type: string) => rules.some((rule) => rule.type === type);
  const settings = rules.map((rule) => rule.parameters);
  const approvals = Math.max(
    protection?.required_pull_request_reviews?.required_approving_review_count ?? 0,
    ...settings.map((each) => each.required_approving_review_count ?? 0),
  );
  const linear = protection?.required_linear_history?.enabled || has('required_linear_history');
  const allowed: Record<MergeMethod, boolean> = {
    squash: repo.allow_squash_merge,
    merge: repo.allow_merge_commit && !linear,
    rebase: repo.allow_rebase_merge,
  };
  const ruled = settings.flatMap((each) => each.required_status_checks ?? []);
  return {
    branch,
    head: found?.commit.sha ?? null,
    protected: classic || BARS_PUSHES.some(has),
    requiredChecks: [
      ...new Set([...(checks?.contexts ?? []), ...ruled.map((each) => each.context)]),
    ],
    strict: checks?.strict || settings.some((each) => each.strict_required_status_checks_policy),
    requiredApprovals: classic && !protection && approvals === 0 ? null : approvals,
    // The first two leave one commit on the branch's first-parent line.
    mergeMethods: (['squash', 'merge', 'rebase'] as const).filter(
      (method) =>
        allowed[method] &&
        settings.every((each) => each.allowed_merge_methods?.includes(method) ?? true),
    ),
    mergeQueue: has('merge_queue'),
  };
}

export async function inspect(api: Api, branch?: string): Promise<RepoReport> {
  const repo = await api.get('', Repo);
  const { login, grants } = await api.identity();
  const rules = await branchRules(api, branch ?? repo.default_branch);
  const name = repo.full_name;

  const problems = [];
  if (repo.archived) problems.push(`${name} is archived. Unarchive it in its settings.`);
  if (!repo.has_issues)
    problems.push(`${name} has issues turned off. Turn them on in its settings.`);
  if (!rules.head) problems.push(`${name} has no branch ${rules.branch}. Push a commit to it.`);
  if (rules.mergeMethods.length === 0) {
    problems.push(`The rules of ${rules.branch} leave no merge method. Allow squash merging.`);
  }
  if (grants) {
    for (const [scope, level] of Object.entries(APP_NEEDS)) {
      if (grants[scope] === level || grants[scope] === 'write') continue;
      problems.push(`The App cannot ${level} ${scope}. Grant that in its permissions.`);
    }
  } else if (!repo.permissions?.push) {
    problems.push(`${login} cannot write to ${name}. Give that account write access.`);
  }

  return {
    name,
    url: repo.html_url,
    cloneUrl: repo.clone_url,
    defaultBranch: repo.default_branch,
    login,
    canManageWebhooks: grants ? grants.repository_hooks === 'write' : !!repo.permissions?.admin,
    problems,
    rules,
  };
}

export async function gitAccess(api: Api): Promise<GitAccess> {
  // Reading first renews a token that GitHub no longer takes.
  const { clone_url: url } = await api.get('', Repo);
  const { token } = await api.identity();
  const basic = Buffer.from(`x-access-token:${token}`).toString('base64');
  return {
    url,
    config: {
      [`http.${url}.extraHeader`]: `Authorization: Basic ${basic}`,
      // The header would follow a redirect, and a helper would offer the owner's own credential.
      'http.followRedirects': 'false',
      'credential.helper': '',
    },
  };
}
