import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { type Api, openApi } from './api.ts';
import { branchRules } from './branch-rules.ts';
import { gitAccess, inspect } from './inspect.ts';
import {
  assign,
  ensureBlockedBy,
  ensureComment,
  ensureIssue,
  hasIssue,
  setIssueState,
  tick,
} from './issues.ts';
import { ADOPTION_LABEL, ensureLabels, setLabels } from './labels.ts';
import { countQueueExits, leaveQueue, merge } from './merging.ts';
import { ensureMilestone, setMilestoneState } from './milestones.ts';
import {
  closePullRequest,
  ensurePullRequest,
  findPullRequest,
  requestReviewers,
} from './pull-requests.ts';
import { ensureReview } from './reviews.ts';
import { readPullRequest, readState } from './state.ts';
import type { GitHubOptions, GitHubRepo } from './types.ts';
import { ensureWebhook } from './webhook.ts';

export interface GitHub {
  /** `name` is `owner/repo`. */
  repo(name: string): GitHubRepo;
}

/** Sends nothing until it is asked for something. */
export function connectGitHub(options: GitHubOptions): GitHub {
  const apiFor = openApi(options);
  const repos = new Map<string, GitHubRepo>();
  return {
    repo(name) {
      const repo = repos.get(name.toLowerCase()) ?? operationsOn(apiFor(name));
      repos.set(name.toLowerCase(), repo);
      return repo;
    },
  };
}

function operationsOn(api: Api): GitHubRepo {
  const logs = new LRUCache<number, string>({ max: 200 });
  const queue = pLimit(1);
  // Two at once could both look, find nothing, and create.
  const withLock =
    <Args extends unknown[], Result>(operation: (api: Api, ...args: Args) => Promise<Result>) =>
    (...args: Args) =>
      queue(() => operation(api, ...args));

  return {
    inspect: (branch) => inspect(api, branch),
    branchRules: (branch) => branchRules(api, branch),
    gitAccess: () => gitAccess(api),
    hasIssue: (number) => hasIssue(api, number),
    countQueueExits: (number) => countQueueExits(api, number),
    findPullRequest: (head) => findPullRequest(api, head),
    readPullRequest: (number) => readPullRequest(api, logs, number),
    readState: (watch) => readState(api, logs, watch ?? {}),
    ensureLabels: (names) => withLock(ensureLabels)([ADOPTION_LABEL, ...names]),
    ensureWebhook: withLock(ensureWebhook),
    ensureMilestone: withLock(ensureMilestone),
    setMilestoneState: withLock(setMilestoneState),
    ensureIssue: withLock(ensureIssue),
    setIssueState: withLock(setIssueState),
    setLabels: withLock(setLabels),
    assign: withLock(assign),
    ensureBlockedBy: withLock(ensureBlockedBy),
    ensureComment: withLock(ensureComment),
    tick: withLock(tick),
    ensurePullRequest: withLock(ensurePullRequest),
    closePullRequest: withLock(closePullRequest),
    requestReviewers: withLock(requestReviewers),
    ensureReview: withLock(ensureReview),
    merge: withLock(merge),
    leaveQueue: withLock(leaveQueue),
  };
}
