import { accountOperations, canSee, demandOfToken } from './accounts.ts';
import { checkOperations } from './checks.ts';
import { graphQlOperations } from './graphql.ts';
import { issueOperations } from './issues.ts';
import { labelOperations } from './labels.ts';
import { mergeOperations } from './merging.ts';
import { milestoneOperations } from './milestones.ts';
import { pullOperations } from './pulls.ts';
import { found, refuse } from './replies.ts';
import { repoOperations } from './repos.ts';
import { reviewOperations } from './reviews.ts';
import { hookOperations } from './webhooks.ts';

/** Handlers, by the operation's id in GitHub's OpenAPI description. Those of GraphQL have names of our own. */
export const operations = {
  ...accountOperations,
  ...checkOperations,
  ...graphQlOperations,
  ...hookOperations,
  ...issueOperations,
  ...labelOperations,
  ...mergeOperations,
  ...milestoneOperations,
  ...pullOperations,
  ...repoOperations,
  ...reviewOperations,
};

/** The permission that a fine-grained token needs for a reading. */
const READS = {
  'actions/download-job-logs-for-workflow-run': 'actions',
  'checks/list-annotations': 'checks',
  'checks/list-for-ref': 'checks',
  'issues/list-for-repo': 'issues',
  'pulls/get': 'pull_requests',
  'pulls/list': 'pull_requests',
  'repos/get-branch': 'contents',
  'repos/get-combined-status-for-ref': 'statuses',
};

export function perform(world, caller, id, parameters, body = {}) {
  if (caller.signedBy && !id.startsWith('apps/')) refuse(401, 'Bad credentials');
  const name = parameters.repo && `${parameters.owner}/${parameters.repo}`.toLowerCase();
  const repo = name && found(world.repos.get(name));
  if (repo && !caller.signedBy && !canSee(caller, repo)) refuse(404, 'Not Found');
  if (READS[id]) demandOfToken({ caller, repo }, 'read', READS[id]);
  return operations[id]({ ...parameters, world, caller, repo, body });
}
