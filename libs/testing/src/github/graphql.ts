import { canSee, may, userView } from './accounts.ts';
import { announce } from './issues.ts';
import { ok } from './replies.ts';
import { rulesOf } from './repos.ts';

export const GRAPHQL_PATH = '/api/graphql';

const isString = (value) => typeof value === 'string';

/** The stand-in has no schema, so it takes only these documents, which follow GitHub's. */
const DOCUMENTS = {
  'graphql/is-in-merge-queue': {
    text: 'query ($owner: String!, $name: String!, $number: Int!) { repository(owner: $owner, name: $name) { pullRequest(number: $number) { id isInMergeQueue } } }',
    types: { owner: isString, name: isString, number: Number.isInteger },
  },
  'graphql/classic-rules': {
    text: 'query ($owner: String!, $name: String!, $branch: String!, $ref: String!) { repository(owner: $owner, name: $name) { mergeQueue(branch: $branch) { id } ref(qualifiedName: $ref) { refUpdateRule { requiresSignatures } } } }',
    types: { owner: isString, name: isString, branch: isString, ref: isString },
  },
  'graphql/dequeue': {
    text: 'mutation ($id: ID!) { dequeuePullRequest(input: { id: $id }) { clientMutationId } }',
    types: { id: isString },
  },
};

/** As `readRequest`, for GraphQL. */
export function readGraphQl(method, { query = '', variables = {} } = {}) {
  const [operationId, document] =
    Object.entries(DOCUMENTS).find(([, { text }]) => text === query.replace(/\s+/g, ' ')) ?? [];
  if (method !== 'POST' || !document) return { faults: ['the stand-in lacks this GraphQL'] };
  const faults = Object.entries(document.types)
    .filter(([name, fits]) => !fits(variables[name]))
    .map(([name]) => `$${name} is not of its type`);
  return { operation: { operationId }, parameters: {}, faults };
}

const nodeId = (pull) => `PR_${pull.id}`;
const refused = (data, type, message) => ok({ data, errors: [{ type, message }] });

export const graphQlOperations = {
  'graphql/classic-rules'({ world, caller, body: { variables } }) {
    const { owner, name, branch } = variables;
    const repo = world.repos.get(`${owner}/${name}`.toLowerCase());
    if (!repo || !canSee(caller, repo))
      return refused({ repository: null }, 'NOT_FOUND', 'Could not resolve to a Repository');
    const classic = repo.protections.get(branch)?.classic;
    // It gives the rules that bind the caller, and an administrator may pass them by.
    const binds = classic && !may(caller, repo, 'admin', 'administration');
    const refUpdateRule = binds ? { requiresSignatures: classic.signatures ?? false } : null;
    const mergeQueue = rulesOf(repo, branch).mergeQueue ? { id: `MQ_${repo.id}` } : null;
    const ref = repo.branches.has(branch) ? { refUpdateRule } : null;
    return ok({ data: { repository: { mergeQueue, ref } } });
  },

  'graphql/is-in-merge-queue'({ world, caller, body: { variables } }) {
    const repo = world.repos.get(`${variables.owner}/${variables.name}`.toLowerCase());
    if (!repo || !canSee(caller, repo))
      return refused({ repository: null }, 'NOT_FOUND', 'Could not resolve to a Repository');
    const pull = repo.issues.find(({ number, head }) => number === variables.number && head);
    if (!pull) {
      const data = { repository: { pullRequest: null } };
      return refused(data, 'NOT_FOUND', 'Could not resolve to a PullRequest');
    }
    const pullRequest = { id: nodeId(pull), isInMergeQueue: repo.mergeQueue.includes(pull) };
    return ok({ data: { repository: { pullRequest } } });
  },

  'graphql/dequeue'({ world, caller, body: { variables } }) {
    const refuse = (type, message) => refused({ dequeuePullRequest: null }, type, message);
    const isNamed = (item) => item.head && nodeId(item) === variables.id;
    const repo = [...world.repos.values()].find(({ issues }) => issues.some(isNamed));
    if (!repo || !canSee(caller, repo)) return refuse('NOT_FOUND', 'Could not resolve to a node');
    if (!may(caller, repo, 'write')) return refuse('FORBIDDEN', 'Resource not accessible');
    const pull = repo.mergeQueue.find(isNamed);
    if (!pull) return refuse('UNPROCESSABLE', 'Failed to remove the pull request');
    repo.mergeQueue = repo.mergeQueue.filter((each) => each !== pull);
    pull.events.push({ event: 'removed_from_merge_queue', actor: userView(caller.login) });
    announce({ world, repo, caller }, pull, 'dequeued');
    return ok({ data: { dequeuePullRequest: { clientMutationId: null } } });
  },
};
