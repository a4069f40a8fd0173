import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '@bloom/git';
import { repoAt, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { shop } from './fixtures/shop.ts';

it('reports classic protection and rulesets together', async () => {
  const { repo, bloom } = await shop({ settings: { allow_rebase_merge: false } });
  const open = {
    branch: 'main',
    head: repo.head(),
    protected: false,
    requiredChecks: [],
    strict: false,
    requiredApprovals: 0,
    mergeMethods: ['squash', 'merge'],
    mergeQueue: false,
    signatures: false,
    addresses: [],
  };
  expect(await bloom.inspect()).toEqual({
    name: 'acme/shop',
    url: repo.cloneUrl.replace(/\.git$/, ''),
    cloneUrl: repo.cloneUrl,
    defaultBranch: 'main',
    login: 'bloom',
    canManageWebhooks: false,
    problems: [],
    rules: open,
  });

  repo.protect('main', { checks: ['test'], approvals: 2, strict: true });
  expect((await bloom.inspect()).rules).toEqual({
    ...open,
    protected: true,
    requiredChecks: ['test'],
    requiredApprovals: null,
  });

  repo.setRole('bloom', 'admin');
  repo.addRuleset('main', { checks: ['lint'], approvals: 1, linear: true, mergeQueue: true });
  expect((await bloom.inspect()).rules).toEqual({
    ...open,
    protected: true,
    requiredChecks: ['test', 'lint'],
    strict: true,
    requiredApprovals: 2,
    mergeMethods: ['squash'],
    mergeQueue: true,
  });
});

it('names all that stops Bloom from working', async () => {
  const { bloom } = await shop({ files: {}, collaborators: {}, settings: { has_issues: false } });
  expect((await bloom.inspect()).problems).toEqual([
    expect.stringContaining('issues turned off'),
    expect.stringContaining('no branch main'),
    expect.stringContaining('bloom cannot write'),
  ]);
});

it.each(['write', 'admin'])(
  'sees a merge queue and signatures in classic protection, as %s',
  async (role) => {
    const { repo, bloom } = await shop({ collaborators: { bloom: role } });
    repo.protect('main', { mergeQueue: true, signatures: true });
    expect(await bloom.branchRules('main')).toMatchObject({ mergeQueue: true, signatures: true });
  },
);

it('tries what a token may do, and writes nothing', async () => {
  const permissions = {
    contents: 'write',
    issues: 'write',
    pull_requests: 'write',
    statuses: 'read',
  };
  async function problemsOf(isPrivate, limits) {
    const { github, repo, connect } = await shop({ isPrivate });
    const { problems } = await connect({
      auth: { token: github.tokenFor('bloom', limits) },
    }).inspect();
    expect([
      repo.issues(),
      repo.pullRequests(),
      repo.git('for-each-ref', '--format=%(refname)'),
    ]).toEqual([[], [], 'refs/heads/main']);
    return problems;
  }
  expect(await problemsOf(true, {})).toEqual([]);
  expect(await problemsOf(false, { permissions })).toEqual([]);
  expect(await problemsOf(true, { permissions })).toEqual([
    expect.stringMatching(/fine-grained token cannot.*Use a classic token/),
  ]);
  expect(await problemsOf(false, { permissions: { issues: 'write' } })).toEqual([
    expect.stringContaining('cannot push or write pull requests in acme/shop'),
  ]);
});

it('says which token to make when a later one cannot read check runs', async () => {
  const { github, connect, offer } = await shop({ isPrivate: true });
  const { number } = await offer();
  const token = github.tokenFor('bloom', {
    permissions: { pull_requests: 'read', statuses: 'read' },
  });
  await expect(connect({ auth: { token } }).readPullRequest(number)).rejects.toThrow(
    'Use a classic token',
  );
});

it('keeps one webhook, with the newest secret', async () => {
  const { github, repo, bloom } = await shop({ collaborators: { bloom: 'admin' } });
  github.webhooks.setMode('drop');
  const url = `${github.url}/hook`;
  const { id } = await bloom.ensureWebhook({ url, secret: 'old' });
  expect(await bloom.ensureWebhook({ url, secret: 'new' })).toEqual({ id, created: false });
  expect(repo.hooks).toMatchObject([{ config: { url, secret: 'new', content_type: 'json' } }]);
});

it('clones and pushes with a credential that is in no argument, URL or file', async () => {
  const { github, repo, connect } = await shop({ isPrivate: true });
  const bloom = connect({ auth: github.installApp([repo]) });
  const path = scratchFolder();
  const env = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const { url, config } = await bloom.gitAccess();
  expect(url).toBe(repo.cloneUrl);
  await expect(git(path, ['clone', url, '.'], { env })).rejects.toThrow();
  await git(path, ['clone', url, '.'], { env, config });
  expect(readFileSync(join(path, '.git/config'), 'utf8')).not.toMatch(/ghs_|authorization/i);

  const sha = repoAt(path).commit({ 'new.txt': 'new' });
  const push = (branch, config) =>
    git(path, ['push', url, `HEAD:refs/heads/${branch}`], { env, config });
  github.advance(3601);
  await expect(push('feat/issue-1', config)).rejects.toThrow();
  const renewed = (await bloom.gitAccess()).config;
  await push('feat/issue-1', renewed);
  expect(repo.head('feat/issue-1')).toBe(sha);

  repo.protect('main');
  await expect(push('main', renewed)).rejects.toThrow('GH006');
});
