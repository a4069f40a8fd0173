import { expect, it } from 'vitest';
import { shop, task } from './fixtures/shop.ts';

it('reads the issues that Bloom made, and those that someone with write access gave it', async () => {
  const { repo, bloom, ada } = await shop();
  const stranger = repo.as('stranger');
  await bloom.ensureIssue(task());
  ada.label(stranger.openIssue({ title: 'Given' }), 'Bloom');
  stranger.openIssue({ title: 'By a template', labels: ['bloom'] });
  repo.as('reader').label(ada.openIssue({ title: 'By a triager' }), 'bloom');
  repo.as('bloom').openIssue({ title: "By the token's owner" });
  ada.close(1, 'not_planned');
  ada.close(ada.openIssue({ title: 'Given long ago', labels: ['bloom'] }));

  expect((await bloom.readState()).issues).toMatchObject([
    { number: 1, key: 'p1/T1', adoptedBy: null, body: 'Holds items.', state: 'not_planned' },
    {
      number: 2,
      key: null,
      adoptedBy: 'ada',
      author: { login: 'stranger', canWrite: false },
      state: 'open',
    },
  ]);
  repo.setRole('ada', 'read');
  expect((await bloom.readState()).issues).toHaveLength(1);

  repo.as('grace').editIssue(1, { body: 'No marker.' });
  expect(await bloom.readState({ issues: [1, 99], pullRequests: [99] })).toMatchObject({
    issues: [{ number: 1, key: null, state: 'not_planned' }],
    open: [],
  });
});

it("notices a fork's pull request for its issue, and a person's push, squash and close", async () => {
  const { repo, bloom, offer, ada } = await shop();
  const stranger = repo.as('stranger');
  await bloom.ensureIssue(task());
  const own = await offer();
  const sha = stranger.push('basket', { 'basket.txt': 'basket' });
  const forked = stranger.openPullRequest({ head: 'basket', body: 'Fixes acme/shop#1' });
  ada.push('aside', { 'aside.txt': 'aside' });
  const aside = ada.openPullRequest({
    head: 'aside',
    body: '<!-- Closes #1 --> Fixes else/where#1',
  });
  const pushed = ada.push(own.head, { 'more.txt': 'more' });

  expect((await bloom.readState()).open).toMatchObject([
    {
      number: own.number,
      key: 'one',
      fork: false,
      head: { sha: pushed },
      mergedCommit: null,
      checks: [],
    },
    {
      number: forked,
      key: null,
      fork: true,
      head: { sha },
      closes: [1],
      author: { canWrite: false },
    },
  ]);
  const commit = ada.merge(forked, 'squash');
  ada.close(own.number);
  expect(await bloom.readState({ pullRequests: [aside] })).toMatchObject({
    issues: [{ state: 'completed' }],
    open: [{ number: aside, closes: [] }],
    ended: [
      { number: own.number, state: 'closed', mergedCommit: null },
      { number: forked, state: 'merged', mergedCommit: commit },
    ],
  });
});

it('reads runs and statuses, with what the failing ones said', async () => {
  const { bloom, offer, ada } = await shop();
  const { number, sha } = await offer();
  const log = ['\u001b[31mexpected 2\u001b[0m', '##[error]Exit code 1', 'Cleaning up']
    .map((line) => `2026-01-01T00:00:00.0Z ${line}\n`)
    .join('');
  for (let count = 0; count < 100; count++) ada.reportCheck(sha, `shard ${count}`, 'skipped');
  ada.reportCheck(sha, 'flaky', 'failure');
  ada.reportCheck(sha, 'flaky');
  ada.reportCheck(sha, 'lint', 'failure', {
    summary: '1 error',
    annotations: [{ path: 'one.txt', start_line: 1, message: 'Unused' }],
  });
  ada.reportCheck(sha, 'test', 'timed_out', { log });
  ada.reportCheck(sha, 'restarted', 'cancelled');
  ada.reportCheck(sha, 'restarted', 'success', { suite: 2 });
  ada.reportStatus(sha, 'deploy', 'pending');
  ada.reportStatus(sha, 'deploy', 'error', 'No disk');

  expect(
    (await bloom.readPullRequest(number)).checks.filter(({ state }) => state !== 'passed'),
  ).toMatchObject([
    { name: 'flaky', state: 'pending', output: null },
    { name: 'lint', state: 'failed', output: '1 error\n\none.txt:1: Unused' },
    { name: 'test', state: 'failed', output: 'expected 2\n##[error]Exit code 1' },
    { name: 'deploy', source: 'status', state: 'failed', output: 'No disk' },
  ]);
});

it("says whose each remark is, even where the owner shares Bloom's login", async () => {
  const { repo, bloom, offer, ada } = await shop();
  const { number, sha } = await offer();
  const comments = [{ path: 'one.txt', line: 1, body: 'Here.' }];
  await bloom.ensureReview(number, { key: 'panel', sha, body: 'Fine.', comments });
  repo.as('bloom').comment(number, 'The owner speaks.');
  repo.as('stranger').comment(number, repo.item(number).reviews[0].body);
  repo.as('reader').review(number, 'APPROVE');
  repo.as('grace').review(number, 'REQUEST_CHANGES', 'No.', comments);
  ada.review(number, 'REQUEST_CHANGES', 'No.');
  ada.review(number, 'APPROVE');
  ada.review(number, 'COMMENT', 'One more thought.');

  const pull = await bloom.readPullRequest(number);
  expect(pull).toMatchObject({ approvedBy: ['ada'], changesRequestedBy: ['grace'] });
  expect(pull.reviews.map(({ key }) => key)).toEqual(['panel', null, null, null, null, null]);
  expect(
    pull.comments.map(({ author, key, line }) => [author.login, author.canWrite, key, line]),
  ).toEqual([
    ['bloom', true, 'panel', 1],
    ['bloom', true, null, null],
    ['stranger', false, null, null],
    ['grace', true, null, 1],
  ]);
});

it('polls twenty busy pull requests each minute for an hour on under a fifth of the quota', async () => {
  const { github, bloom, offer, ada } = await shop();
  const pulls = [];
  for (let count = 0; count < 20; count++) pulls.push(await offer(`change-${count}`));

  async function costOf(act) {
    const before = github.quotaUsed('bloom');
    await act();
    return github.quotaUsed('bloom') - before;
  }

  // A comment and a check every minute, and a push every five.
  async function fiveMinutes(from) {
    for (let minute = from; minute < from + 5; minute++) {
      const pull = pulls[minute];
      if (minute === from) pull.sha = ada.push(pull.head, { 'more.txt': `${minute}` });
      ada.comment(pull.number, `Minute ${minute}`);
      ada.reportCheck(pull.sha, 'test', 'failure', { log: `Minute ${minute}` });
      const { open } = await bloom.readState();
      expect(open).toHaveLength(20);
      expect(open[minute]).toMatchObject({
        head: { sha: pull.sha },
        checks: [{ output: `Minute ${minute}` }],
      });
    }
  }

  // The hour is twelve such stretches. Their cost does not grow, so three stand for them all.
  const cold = await costOf(() => bloom.readState());
  const stretches = [];
  for (const from of [0, 5, 10]) stretches.push(await costOf(() => fiveMinutes(from)));
  expect(stretches[0]).toBeGreaterThan(0);
  expect(stretches).toEqual(stretches.toSorted((one, other) => other - one));
  expect(cold + 12 * stretches[0]).toBeLessThan(1000);
  expect(await costOf(() => bloom.readState())).toBe(0);
}, 240_000);
