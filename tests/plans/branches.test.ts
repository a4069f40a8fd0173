import { makeRepo, sharedBloom } from '@bloom/testing';
import { expect, it } from 'vitest';
import { filesOn, givenRoot, tookTurns } from './fixtures/root.ts';

const bloom = sharedBloom();

function repoWithRemote() {
  const repo = makeRepo({ 'README.md': 'Shop' }, { branch: 'trunk' });
  const remote = makeRepo();
  remote.git('config', 'core.bare', 'true');
  repo.git('remote', 'add', 'origin', `${remote.path}/.git`);
  return { repo, remote };
}

it('delivers each task to the branch that it names, from all that it depends on', async () => {
  const { repo, remote } = repoWithRemote();
  repo.git('switch', '-qc', 'release');
  repo.commit({ 'release.txt': '1' });
  repo.git('switch', '-q', 'trunk');
  const { ok, trace, saw, statuses } = givenRoot(bloom, {
    repos: { api: repo },
    tasks: `tasks:
  - { id: one, title: One, repo: api, branch: feature/a }
  - { id: two, title: Two, repo: api, worktree: feature/a }
  - { id: fix, title: Fix, repo: api, branch: hotfix, base_branch: release, merge_into: release }
  - { id: offer, title: Offer, repo: api, branch: feature-a, open_pr: true, depends_on: [one, two] }
  - { id: unnamed, title: Unnamed, repo: api, open_pr: true }
  - { id: plain, title: Plain, repo: ${repo.path} }
`,
  });

  const { stderr } = await ok('run');

  expect(stderr).toContain(
    ['feature/a', 'hotfix', 'release', 'feature-a', 'pr/unnamed', 'trunk']
      .map((name) => `  ${name} in api`)
      .join('\n'),
  );
  expect(stderr).toContain('open_pr opens nothing');
  expect(new Set(Object.values(statuses()))).toEqual(new Set(['done']));
  expect(tookTurns(trace(), ['one', 'two'])).toBe(true);
  expect(saw('offer')).toEqual(expect.arrayContaining(['one.txt', 'two.txt']));
  expect(filesOn(repo, 'feature/a')).toEqual(expect.arrayContaining(['one.txt', 'two.txt']));
  expect(filesOn(repo, 'feature-a')).toContain('offer.txt');
  expect(filesOn(repo, 'pr/unnamed')).toContain('unnamed.txt');
  expect(filesOn(repo, 'hotfix')).toEqual(['fix.txt', 'release.txt']);
  expect(filesOn(repo, 'release')).toEqual(['fix.txt', 'release.txt']);
  expect(filesOn(repo, 'trunk')).toEqual(['plain.txt']);
  expect(remote.git('for-each-ref')).toBe('');
});

it("merges subtasks by their parent's branch, then pushes and cleans up as the file asks", async () => {
  const { repo, remote } = repoWithRemote();
  const { ok, json, trace, saw } = givenRoot(bloom, {
    repos: { api: repo },
    scripts: { check: 'test -e form.txt' },
    tasks: `git: { push_to_remote: true, auto_cleanup_merged: true }
tasks:
  - id: login
    title: Login
    repo: api
    branch: feature/login
    merge_into: trunk
    validation_task_id: check
    subtasks:
      - { id: route, title: Route }
      - { id: form, title: Form, depends_on: route }
  - { id: check, title: Check the login, repo: api }
`,
  });

  expect((await ok('run')).stderr).toContain('will move and push');

  expect(trace().filter((line) => line.startsWith('start'))).toEqual([
    'start route',
    'start form',
    'start check',
  ]);
  expect(saw('check')).toEqual(['form.txt', 'route.txt']);
  expect(filesOn(repo, 'trunk')).toEqual(['form.txt', 'route.txt']);
  expect(remote.git('rev-parse', 'trunk')).toBe(repo.git('rev-parse', 'trunk'));
  expect(repo.git('branch', '--format=%(refname:short)')).toBe('trunk');
  expect(await json('list', 'done')).toHaveLength(4);
});
