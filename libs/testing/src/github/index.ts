import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { scratchFolder } from '../scratch.ts';
import { installApp, issueToken } from './accounts.ts';
import { createFaults } from './faults.ts';
import { GRAPHQL_PATH } from './graphql.ts';
import { runMergeQueue } from './merging.ts';
import { personIn, push } from './people.ts';
import { addRepo } from './repos.ts';
import { API_PATH, quotaOf, serveRest } from './rest.ts';
import { serveGit } from './smart-http.ts';
import { createWebhooks } from './webhooks.ts';

/**
 * A stand-in for GitHub on a loopback port, laid out as Enterprise Server is, and ended with the
 * test. Its repos are real git. A request that GitHub's OpenAPI description does not allow gets a
 * 400, goes into `violations`, and fails the test when it ends.
 *
 * ```ts
 * const github = await startGitHub();
 * const repo = github.createRepo('acme/shop', { collaborators: { bloom: 'write', ada: 'write' } });
 * const settings = { BLOOM_GITHUB_API_URL: github.apiUrl, BLOOM_GITHUB_TOKEN: github.tokenFor('bloom') };
 * repo.as('ada').openIssue({ title: 'Add a basket', labels: ['bloom'] });
 * ```
 */
export async function startGitHub({ quota = 5000 } = {}) {
  const { emit, stop, ...webhooks } = createWebhooks();
  const violations = [];
  let [ids, ahead, stamped] = [1000, 0, 0];
  const world = {
    folder: scratchFolder(),
    repos: new Map(),
    tokens: new Map(),
    quotas: new Map(),
    downloads: new Map(),
    apps: [],
    requests: [],
    faults: createFaults(),
    quota,
    emit,
    nextId: () => ++ids,
    clock: () => Date.now() + ahead,
    /** Never the same twice, so that lists have one order. */
    stamp: () => new Date((stamped = Math.max(stamped + 1, world.clock()))).toISOString(),
  };

  async function answer(incoming, response) {
    const url = new URL(incoming.url, world.url);
    if (url.pathname.startsWith(`${API_PATH}/`) || url.pathname === GRAPHQL_PATH)
      return serveRest(world, incoming, response, url);
    if (!world.downloads.has(url.pathname)) return serveGit(world, incoming, response, url);
    response
      .writeHead(200, { 'content-type': 'text/plain' })
      .end(world.downloads.get(url.pathname));
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => {
      const message = `${incoming.method} ${incoming.url}: ${error.message}`;
      violations.push(message);
      response
        .writeHead(400, { 'content-type': 'application/json' })
        .end(JSON.stringify({ message }));
    });
  });
  // People's actions block the event loop, which would race a caller's reuse of an idle connection.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.url = `http://127.0.0.1:${server.address().port}`;

  onTestFinished(() => {
    stop();
    server.close();
    server.closeAllConnections();
    if (violations.length > 0) throw new Error(`GitHub's stand-in met:\n${violations.join('\n')}`);
  });

  return {
    url: world.url,
    apiUrl: world.url + API_PATH,
    violations,
    /** `{method, operation, parameters, body, login, status}` for each API request so far. */
    requests: world.requests,
    webhooks,
    fail: world.faults.fail,
    hold: world.faults.hold,
    before: world.faults.before,
    createRepo: (name, options = {}) => createRepo(world, name, options),
    /** A classic token has `scopes`, all unless given. With `permissions`, it is a fine-grained one. */
    tokenFor: (login, limits = {}) => issueToken(world, { login, ...limits }),
    revoke: (token) => world.tokens.delete(token),
    /** Gives `{appId, privateKey}`. The App acts as `bloom[bot]` unless it has another `slug`. */
    installApp: (repos, options = {}) =>
      installApp(
        world,
        repos.map(({ name }) => world.repos.get(name.toLowerCase())),
        options,
      ),
    /** In the present hour. A 304 costs nothing. */
    quotaUsed: (login) => quotaOf(world, login).used,
    /** Moves GitHub's clock on. An hour ends installations' tokens and renews the quota. */
    advance: (seconds) => void (ahead += seconds * 1000),
  };
}

function createRepo(
  world,
  name,
  { files = { 'README.md': '# Project\n' }, collaborators = {}, ...options },
) {
  const repo = addRepo(world, name, options);
  for (const [login, role] of Object.entries(collaborators)) repo.collaborators.set(login, role);
  if (Object.keys(files).length > 0) {
    push(world, repo, repo.owner, repo.defaultBranch, files, { message: 'Start the project' });
  }
  const protect =
    (kind) =>
    (branch, rules = {}) =>
      void repo.protections.set(branch, { ...repo.protections.get(branch), [kind]: rules });

  return {
    name,
    cloneUrl: `${repo.url}.git`,
    as: (login) => personIn(world, repo, login),
    /** `none`, `read`, `triage`, `write`, `maintain` or `admin`. */
    setRole: (login, role) => void repo.collaborators.set(login, role),
    /** Classic protection: `{checks, strict, approvals, linear, mergeQueue, signatures}`. It bars every direct push. */
    protect: protect('classic'),
    /** A ruleset: as `protect`, and `{methods}`. */
    addRuleset: protect('ruleset'),
    /** A ruleset for every branch: commits that are pushed must have an author whose address ends so. */
    requireAuthors: (ending) => void (repo.authorsEnding = ending),
    /** GitHub verifies a signature only if the commit has an address that it knows a key for. */
    addSigner: (address) => void repo.signers.push(address),
    /** The queue moves only when the test says. With `failing`, its own checks throw everything out. */
    runMergeQueue: (options = {}) => runMergeQueue(world, repo, options),

    // The records themselves, for a test to read.
    git: (...args) => repo.bare.git(args),
    head: (branch = repo.defaultBranch) => repo.branches.get(branch),
    issues: () => repo.issues.filter((issue) => !issue.head),
    pullRequests: () => repo.issues.filter((issue) => issue.head),
    /** An issue or a pull request, with its `comments`, `reviews` and `reviewComments`. */
    item: (number) => repo.issues[number - 1],
    labelsOn: (number) => repo.issues[number - 1].labels.map((label) => label.name).sort(),
    labels: repo.labels,
    milestones: repo.milestones,
    hooks: repo.hooks,
  };
}
