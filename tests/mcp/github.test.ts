import { makeRepo, startBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { startShop, until } from '../github/fixtures/team.ts';
import { connectClient, overStdio, SIMULATED, timeout } from './fixtures/client.ts';

it('looks at GitHub for a list of workspaces only when it is asked to', { timeout }, async () => {
  const { github, repo, env, expectValidRequests } = await startShop();
  repo.addRuleset('main', { checks: ['ci'] });
  const bloom = await startBloom({ env: { ...SIMULATED, ...env } });
  const checkout = makeRepo();
  checkout.git('pull', '--quiet', repo.git('rev-parse', '--absolute-git-dir').trim(), 'main');
  const { call } = await connectClient(overStdio(bloom));
  const { id: project } = await call('project_add', { path: checkout.path });
  await bloom.ok(['github', 'connect', 'acme/shop', '--project', project]);
  const merging = await call('workspace_start', { project, prompt: 'Add tax' });
  const idle = await call('workspace_start', { project, prompt: 'Add tips' });
  await call('workspace_merge', { project, workspace: merging.id });
  const seen = async () => (await call('workspace_list', { project })).workspaces[0].pullRequest;
  const pull = await until('the pull request', seen);

  // Nothing else in Bloom asks after a branch that is not being merged.
  const looks = () =>
    github.requests.filter((request) => JSON.stringify(request).includes(idle.branch.slice(6)));
  expect((await call('workspace_list', { project })).github.looked).toBe(false);
  expect(looks()).toEqual([]);
  expect(await call('workspace_list', { project, include_github: true })).toMatchObject({
    github: { looked: true },
    workspaces: [
      { path: merging.path, pullRequest: { number: pull.number, state: 'open', checks: [] } },
      { path: idle.path, pullRequest: null },
    ],
  });
  expect(looks()).toHaveLength(1);
  expectValidRequests();
});
