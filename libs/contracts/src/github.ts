import { z } from 'zod';
import { CommitId, Time } from './names.ts';
import { Finding } from './team.ts';

export const GitHubName = z
  .string()
  .max(140)
  .regex(/^[\w-]+\/(?!\.\.?$)[\w.-]+$/, 'Name it as owner/repo');

/** A repo on GitHub, with the rules of the branch that changes land on, as they were at connecting. */
export const GitHubBinding = z.object({
  name: GitHubName,
  url: z.string(),
  /** Whom Bloom acts as. */
  login: z.string(),
  protected: z.boolean(),
  requiredChecks: z.array(z.string()),
  /** Null where only an administrator may read it. */
  requiredApprovals: z.int().nullable(),
  mergeMethods: z.array(z.enum(['merge', 'squash', 'rebase'])),
  mergeQueue: z.boolean(),
  /** Rules on signatures or addresses bar agents' commits, so work is pushed as the owner's commit. */
  ownersCommits: z.boolean().optional(),
  /** False: polling does everything. */
  webhook: z.boolean(),
});
export type GitHubBinding = z.infer<typeof GitHubBinding>;

/** The labels that say where a task stands. */
export const STATUS_LABELS = [
  'todo',
  'ready',
  'in-progress',
  'in-review',
  'awaiting-client',
  'needs-attention',
  'done',
  'cancelled',
].map((status) => `status:${status}`);

/** An issue, a milestone or a pull request. */
export const Link = z.object({ number: z.int(), url: z.string() });
export type Link = z.infer<typeof Link>;

export const IssueState = z.enum(['open', 'completed', 'not_planned']);
export type IssueState = z.infer<typeof IssueState>;

/** Something to say on GitHub once. With a `sha`, it is a COMMENT review of that commit. */
export const Post = z.object({
  key: z.string(),
  /** The issue or pull request. */
  number: z.int(),
  sha: CommitId.optional(),
  body: z.string(),
  findings: z.array(Finding).default([]),
  /** If set, nothing is said: these items of its checklist are ticked, or cleared. */
  ticks: z.array(z.object({ text: z.string(), ticked: z.boolean() })).optional(),
});
export type Post = z.infer<typeof Post>;

const Author = z.object({ login: z.string(), canWrite: z.boolean() });

export const SeenIssue = z.object({
  ...Link.shape,
  /** Bloom made it, for this project or another. */
  own: z.boolean(),
  /** The collaborator with write access who labelled it `bloom`. */
  adoptedBy: z.string().nullable(),
  author: Author,
  title: z.string(),
  body: z.string(),
  state: IssueState,
  labels: z.array(z.string()),
  /** When someone other than Bloom last commented. */
  activeAt: Time.nullable(),
  /** What people with write access have commented, while it is labelled `status:in-review`. */
  deliverable: z.string().optional(),
});
export type SeenIssue = z.infer<typeof SeenIssue>;

/** A review or a comment that Bloom did not write. */
export const SeenRemark = z.object({
  /** Unique on its pull request, whatever its kind. */
  id: z.string(),
  kind: z.enum(['approved', 'changes_requested', 'commented', 'dismissed', 'inline', 'comment']),
  author: Author,
  body: z.string(),
  path: z.string().optional(),
  line: z.int().optional(),
  at: Time,
});
export type SeenRemark = z.infer<typeof SeenRemark>;

export const Mergeability = z.enum(['clean', 'conflict', 'behind', 'blocked', 'unknown']);

/** Its lists are empty once it has ended. The host's repo holds every commit that it names. */
export const SeenPull = z.object({
  ...Link.shape,
  own: z.boolean(),
  author: Author,
  state: z.enum(['open', 'closed', 'merged']),
  draft: z.boolean(),
  fork: z.boolean(),
  head: CommitId,
  base: z.object({ branch: z.string(), head: CommitId.nullable() }),
  closes: z.array(z.int()),
  mergedCommit: CommitId.nullable(),
  mergedAt: Time.nullable().default(null),
  mergeability: Mergeability,
  /** Runs and statuses alike. `output` is a failed one's. */
  checks: z.array(
    z.object({
      name: z.string(),
      state: z.enum(['pending', 'passed', 'failed']),
      output: z.string().nullable(),
      /** It was cancelled, fails on the base too, or stands for a rule of the branch. */
      cause: z.enum(['cancelled', 'base', 'rule']).optional(),
    }),
  ),
  remarks: z.array(SeenRemark),
  requestedReviewers: z.array(z.string()),
  approvedBy: z.array(z.string()),
  /** Those of their approvals that were given to an earlier head. */
  outdated: z.array(z.object({ login: z.string(), head: CommitId })).optional(),
  changesRequestedBy: z.array(z.string()),
});
export type SeenPull = z.infer<typeof SeenPull>;

/** What stands between a pull request's head and its merge. */
export const Standing = z.object({
  mergeability: Mergeability,
  /** The checks that have yet to report. */
  pending: z.array(z.string()),
  /** What the failed checks said, or empty. */
  failure: z.string(),
  /** The same for those that no change to the code can mend, which `failure` leaves out. */
  unmendable: z.string().optional(),
  /** The failed checks that the base has been seen to fail too, and whether one has since stopped failing there. */
  inherited: z.object({ names: z.array(z.string()), mended: z.boolean() }).optional(),
  draft: z.boolean(),
  ...SeenPull.pick({
    requestedReviewers: true,
    approvedBy: true,
    outdated: true,
    changesRequestedBy: true,
  }).shape,
});
export type Standing = z.infer<typeof Standing>;

/** Each issue's and pull request's revision as the reading was asked for. What is older than a later write is dropped. */
export const Fence = z.record(z.string(), z.int());
