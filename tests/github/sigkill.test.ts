import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, startServices } from '@bloom/testing';
import { expect, it } from 'vitest';
import { CONFIG, expectNoDeadLetter, merged, RED, startShop, until } from './fixtures/team.ts';

const WRITES = [
  'issues/create',
  'pulls/create',
  'pulls/create-review',
  'issues/create-comment',
  'pulls/merge',
];

it("makes nothing twice when it is killed between GitHub's reply and its own record", async () => {
  const { github, repo, env, pullOf, expectValidRequests } = await startShop();
  const bloom = await startServices({
    env: { ...env, BLOOM_LLM_PROVIDER: 'fake', BLOOM_SCHEDULER_INTERVAL_SECONDS: '2' },
  });
  const checkout = makeRepo();
  checkout.git('pull', '--quiet', repo.git('rev-parse', '--absolute-git-dir').trim(), 'main');
  const start = checkout.git('rev-parse', 'main');
  const files = {
    'bloom.config.yaml': {
      ...CONFIG,
      repos: [{ name: 'shop', path: checkout.path, github: 'acme/shop' }],
    },
    'tasks.yaml': { tasks: [{ id: 'prices', title: 'Show prices', repo: 'shop', open_pr: true }] },
  };
  for (const [name, value] of Object.entries(files)) {
    writeFileSync(join(bloom.cwd, name), JSON.stringify(value));
  }

  const held = Object.fromEntries(WRITES.map((operation) => [operation, github.hold(operation)]));
  async function killAfter(operation) {
    let reached = false;
    void held[operation].reached.then(() => (reached = true));
    await until(operation, () => reached);
    expect((await bloom.kill('git-worker')).signal).toBe('SIGKILL');
    held[operation].release();
    await bloom.start('git-worker');
  }

  const run = bloom.run(['run', '--yes']);
  await killAfter('issues/create');
  await killAfter('pulls/create');
  await killAfter('pulls/create-review');
  const pull = await pullOf('prices');
  const ci = repo.as('maintainer');
  const built = pull.head.sha;
  ci.reportCheck(built, 'ci', 'failure', { title: 'Lint', summary: RED });
  await killAfter('issues/create-comment');
  await until('the mending', () => pull.head.sha !== built);
  ci.reportCheck(pull.head.sha, 'ci', 'success');
  await killAfter('pulls/merge');
  await merged(pull);

  const { exitCode, stderr } = await run;
  expect(exitCode, stderr).toBe(0);
  expect(stderr).toContain('main in acme/shop on GitHub');
  expect(stderr).not.toContain('open_pr opens nothing');
  await expect.poll(() => repo.labelsOn(1)).toContain('status:done');
  expect([repo.issues().length, repo.pullRequests().length]).toEqual([1, 1]);
  expect(pull.reviews.map(({ commit_id }) => commit_id)).toEqual([built, pull.head.sha]);
  expect(pull.comments).toMatchObject([{ body: expect.stringContaining('now says mended') }]);
  expect(repo.git('log', '--first-parent', '--format=%H', `${start}..main`).trim()).toBe(
    (await bloom.json(['show', 'prices'])).commit,
  );
  const sent = (wanted) => github.requests.filter(({ operation }) => operation === wanted).length;
  // Connecting tries the token with an invalid issue and an invalid pull request.
  expect(WRITES.map(sent)).toEqual([2, 2, 2, 1, 1]);
  expectValidRequests(...WRITES);
  await expectNoDeadLetter(bloom, { BLOOM_NATS_URL: bloom.nats.url });
}, 300_000);
