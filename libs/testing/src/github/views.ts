import { userView } from './accounts.ts';

// What the API and the webhooks show of the stand-in's records.

export const repoView = (repo) => ({
  id: repo.id,
  name: repo.name,
  full_name: repo.fullName,
  owner: userView(repo.owner),
  private: repo.private,
  fork: !!repo.parent,
  html_url: repo.url,
  clone_url: `${repo.url}.git`,
  default_branch: repo.defaultBranch,
  // As on GitHub, these two change the ETag of every pull request that shows the repo.
  pushed_at: repo.pushedAt,
  open_issues_count: repo.issues.filter(({ state }) => state === 'open').length,
  ...repo.settings,
});

export const milestoneView = ({ creator, ...milestone }) => ({
  ...milestone,
  creator: userView(creator),
});

const shared = (issue) => ({
  id: issue.id,
  number: issue.number,
  html_url: issue.html_url,
  user: userView(issue.user),
  title: issue.title,
  body: issue.body || null,
  state: issue.state,
  labels: issue.labels,
  assignees: issue.assignees.map(userView),
  milestone: issue.milestone ? milestoneView(issue.milestone) : null,
  created_at: issue.created_at,
  updated_at: issue.updated_at,
});

export const issueView = (issue) => ({
  ...shared(issue),
  state_reason: issue.state_reason,
  comments: issue.comments.length,
  ...(issue.head && { pull_request: { html_url: issue.html_url, merged_at: issue.merged_at } }),
});

const sideView = ({ repo, ref, sha }) => ({
  label: `${repo.owner}:${ref}`,
  ref,
  sha,
  repo: repoView(repo),
});

export const pullView = (pull) => ({
  ...shared(pull),
  draft: pull.draft,
  head: sideView(pull.head),
  base: sideView(pull.base),
  merged_at: pull.merged_at,
  merge_commit_sha: pull.merge_commit_sha,
  requested_reviewers: pull.requested.map(userView),
});

/** A comment or a review. */
export const writtenView = (written) => ({ ...written, user: userView(written.user) });
