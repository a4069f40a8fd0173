import { z } from 'zod';
import type { Api } from './api.ts';
import { unless } from './failures.ts';
import { Repo } from './replies.ts';
import type { AddressRule, BranchRules, MergeMethod } from './types.ts';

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
  required_signatures: z.object({ enabled: z.boolean() }).optional(),
});

const Rule = z.object({
  type: z.string(),
  parameters: z
    .object({
      required_approving_review_count: z.number().optional(),
      allowed_merge_methods: z.array(z.string()).optional(),
      required_status_checks: z.array(z.object({ context: z.string() })).optional(),
      strict_required_status_checks_policy: z.boolean().optional(),
      operator: z.string().optional(),
      pattern: z.string().optional(),
      negate: z.boolean().optional(),
    })
    .default({}),
});

const BARS_PUSHES = ['pull_request', 'required_status_checks', 'merge_queue', 'update'];

const ADDRESS_RULES = ['commit_author_email_pattern', 'committer_email_pattern'];

/** REST shows the first of these to nobody, and the second only to an administrator. */
const CLASSIC_RULES = `query ($owner: String!, $name: String!, $branch: String!, $ref: String!) {
  repository(owner: $owner, name: $name) {
    mergeQueue(branch: $branch) { id }
    ref(qualifiedName: $ref) { refUpdateRule { requiresSignatures } }
  }
}`;

const ClassicRules = z.object({
  repository: z.object({
    mergeQueue: z.object({}).nullable(),
    ref: z
      .object({ refUpdateRule: z.object({ requiresSignatures: z.boolean() }).nullable() })
      .nullable(),
  }),
});

async function classicRules(api: Api, branch: string) {
  const [owner, name] = api.name.split('/');
  const variables = { owner, name, branch, ref: `refs/heads/${branch}` };
  const { mergeQueue, ref } = (await api.graphql(CLASSIC_RULES, ClassicRules, variables))
    .repository;
  return { mergeQueue: mergeQueue !== null, signatures: ref?.refUpdateRule?.requiresSignatures };
}

function addressRule({ type, parameters }: z.infer<typeof Rule>): AddressRule[] {
  const { operator, pattern, negate = false } = parameters;
  return ADDRESS_RULES.includes(type) && operator && pattern ? [{ operator, pattern, negate }] : [];
}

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
  const hidden = classic ? await classicRules(api, branch) : undefined;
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
    mergeQueue: hidden?.mergeQueue || has('merge_queue'),
    signatures:
      hidden?.signatures || protection?.required_signatures?.enabled || has('required_signatures'),
    addresses: rules.flatMap(addressRule),
  };
}
