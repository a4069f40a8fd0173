export const GITHUB_WEBHOOK_PATH = '/webhooks/github';

/** GitHub's events after which a repo's state is worth reading again. */
export const WEBHOOK_EVENTS = [
  'check_run',
  'check_suite',
  'issue_comment',
  'issues',
  'pull_request',
  'pull_request_review',
  'pull_request_review_comment',
  'push',
  'status',
];
