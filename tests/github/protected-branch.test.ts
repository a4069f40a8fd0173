import { bloomHome, makeRepo, scriptProductOwner, startMessagesServer } from '@bloom/testing';
import { expect, it } from 'vitest';
import {
  configure,
  merged,
  modelAt,
  reviewOf,
  showEventsOnFailure,
  startShop,
  until,
} from './fixtures/team.ts';

it('connects as an App, offers its documents by pull request, and waits for approvals', async () => {
  const { github, repo, pullOf, expectValidRequests } = await startShop();
  const [maintainer, start] = [repo.as('maintainer'), repo.head()];
  repo.addRuleset('main', { checks: ['ci'], approvals: 1, methods: ['merge'] });
  const closed = github.createRepo('acme/closed', { settings: { has_issues: false } });
  const other = github.createRepo('acme/other');
  const { appId, privateKey } = github.installApp([repo, closed, other]);
  const owner = scriptProductOwner({ plan: { prices: {}, basket: {} }, verify: 'true' });
  const bloom = bloomHome({
    env: {
      ...modelAt(await startMessagesServer(owner)),
      BLOOM_GITHUB_API_URL: github.apiUrl,
      BLOOM_GITHUB_APP_ID: String(appId),
      BLOOM_GITHUB_PRIVATE_KEY: privateKey,
      BLOOM_SCHEDULER_INTERVAL_SECONDS: '1',
    },
  });
  showEventsOnFailure(bloom);
  configure(bloom, { max_agents: 1, collaborators: ['maintainer:reviewer'] });
  const checkout = makeRepo();
  checkout.git('pull', '--quiet', repo.git('rev-parse', '--absolute-git-dir').trim(), 'main');
  const started = await bloom.run(['new', 'A shop', '--repo', checkout.path, '--wait']);
  expect(started.exitCode, started.stderr).toBe(3);

  const connect = (...args) => bloom.run(['github', 'connect', ...args], { cwd: checkout.path });
  const refusal = (exitCode, text) => ({ exitCode, stderr: expect.stringContaining(text) });
  expect(await connect('shop')).toMatchObject(refusal(2, 'as owner/repo'));
  expect(await connect('acme/closed')).toMatchObject(refusal(1, 'has issues turned off'));
  expect(await connect('acme/shop', '--repo', 'web')).toMatchObject(refusal(1, 'no repo "web"'));
  const { stdout, stderr } = await connect('acme/shop');
  expect(
    stdout
      .split('\n')
      .slice(2)
      .map((row) => row.split(/ {2,}/)),
    stderr,
  ).toEqual([
    ['Acting as', 'bloom[bot], with write access'],
    ['Branch', "main, protected: Bloom's documents go by pull request too"],
    ['Required checks', 'ci'],
    ['Required approvals', '1'],
    ['Merge methods', 'merge'],
    ['Labels', expect.stringContaining('bloom, type:* and status:*')],
    ['Updates', 'polling every 1 second, with no webhook'],
  ]);
  expect(repo.labels.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['bloom', 'type:feature', 'status:needs-attention']),
  );
  expect(await connect('acme/other')).toMatchObject(refusal(1, 'is connected to acme/shop'));
  expect([closed.labels, other.labels, repo.hooks]).toEqual([[], [], []]);

  expect((await bloom.run(['approve', 'a-shop', '--wait'])).exitCode).toBe(3);
  await bloom.ok(['approve', 'a-shop']);
  const prd = await until("the PRD's pull request", () =>
    repo.pullRequests().find(({ head }) => head.ref.startsWith('bloom/docs-')),
  );

  // With one agent and an unmerged PRD, both tasks get as far as their approvals.
  const pulls = [await pullOf('prices'), await pullOf('basket')];
  for (const pull of [prd, ...pulls]) maintainer.reportCheck(pull.head.sha, 'ci', 'success');
  await expect.poll(() => pulls.flatMap(({ requested }) => requested)).toHaveLength(2);
  await bloom.run(['status', 'a-shop', '--wait']);
  expect((await bloom.json(['list'])).map(({ waitingFor }) => waitingFor)).toEqual(
    pulls.map(
      ({ number }) => `Waiting for 1 approval of pull request #${number}, from maintainer.`,
    ),
  );
  expect(repo.head()).toBe(start);

  // The App's token has run out by the time that anyone looks.
  github.advance(2 * 3600);
  for (const pull of [...pulls, prd]) {
    if (pull !== prd) await reviewOf(pull);
    maintainer.review(pull.number, 'APPROVE');
    await merged(pull);
  }
  await bloom.ok(['status', 'a-shop', '--wait']);
  await expect.poll(() => repo.milestones).toMatchObject([{ state: 'closed' }]);
  expect(repo.pullRequests()).toHaveLength(3);
  expect(repo.git('rev-list', '--first-parent', '--merges', '--count', 'main').trim()).toBe('3');
  expect(repo.git('ls-tree', '-r', '--name-only', 'main')).toContain(
    'PRD.md\nREADME.md\nbasket.txt\nprices.txt',
  );
  expect(github.requests.map(({ status }) => status)).toEqual(expect.arrayContaining([304, 401]));
  expectValidRequests('apps/create-installation-access-token', 'pulls/request-reviewers');
}, 300_000);
