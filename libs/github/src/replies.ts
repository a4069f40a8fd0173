import { z } from 'zod';

// The parts of GitHub's replies that more than one operation reads.

export const Text = z
  .string()
  .nullish()
  // GitHub's editor saves CRLF.
  .transform((text) => (text ?? '').replaceAll('\r\n', '\n'));

/** GitHub shows a deleted account as `ghost`. */
export const Login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? 'ghost');

const Logins = z
  .array(Login)
  .nullish()
  .transform((logins) => logins ?? []);

export const Repo = z.object({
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

export const Label = z.object({ name: z.string(), description: Text });

export const Issue = z.object({
  id: z.number(),
  number: z.number(),
  html_url: z.string(),
  user: Login,
  title: z.string(),
  body: Text,
  state: z.string(),
  state_reason: z.string().nullish(),
  labels: z.array(Label),
  assignees: Logins,
  milestone: z.object({ number: z.number() }).nullable(),
  comments: z.number(),
  pull_request: z.object({}).optional(),
});
export type Issue = z.infer<typeof Issue>;

const Side = z.object({
  ref: z.string(),
  sha: z.string(),
  repo: z.object({ id: z.number() }).nullable(),
});

export const ListedPull = z.object({
  number: z.number(),
  html_url: z.string(),
  user: Login,
  title: z.string(),
  body: Text,
  state: z.enum(['open', 'closed']),
  draft: z.boolean().default(false),
  head: Side,
  base: Side,
  merged_at: z.string().nullable(),
  /** While it is open, this is only a trial merge. */
  merge_commit_sha: z.string().nullable(),
  requested_reviewers: Logins,
});
export type ListedPull = z.infer<typeof ListedPull>;

export const Pull = ListedPull.extend({ mergeable_state: z.string() });
export type Pull = z.infer<typeof Pull>;

export const Written = z.object({ id: z.number(), html_url: z.string(), user: Login, body: Text });
export type Written = z.infer<typeof Written>;

export const ReviewReply = Written.extend({
  state: z.string(),
  commit_id: z.string().nullable(),
  submitted_at: z.string().nullish(),
});

/** Logins and label names are the same in any case. */
export const same = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();
export const among = (names: string[], name: string) => names.some((each) => same(each, name));
