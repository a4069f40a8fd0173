import {
  bloomHome,
  jobOf,
  planReply,
  scriptProductOwner,
  startMessagesServer,
  structuredReply,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import {
  configure,
  expectNoDeadLetter,
  freePort,
  INTRUSION,
  merged,
  modelAt,
  RED,
  REMARK,
  reviewOf,
  showEventsOnFailure,
  startShop,
  until,
} from './fixtures/team.ts';

const PLAN = planReply(
  {
    prices: {},
    look: { kind: 'design' },
    basket: { dependsOn: ['prices', 'look'], milestone: 'm2' },
  },
  {
    verify: 'test -f README.md',
    milestones: [
      { id: 'm1', title: 'Browsing', goal: 'Teapots have prices' },
      { id: 'm2', title: 'Buying', goal: 'Teapots can be bought' },
    ],
  },
);

function startModel() {
  const owner = scriptProductOwner({
    specialist: ({ task }) =>
      task === 'basket' && [
        { text: 'This line is unchecked.', path: 'basket.txt', line: 1 },
        { text: 'The README promises more.', path: 'README.md', line: 1 },
      ],
  });
  return startMessagesServer((request) =>
    jobOf(request) === 'WritePlan' ? structuredReply(request, PLAN) : owner(request),
  );
}

// Where webhooks come, the poll is a day away, so they alone carry the story.
it.each([
  { told: 'as they come', mode: 'deliver', pollSeconds: '86400', statuses: [200] },
  { told: 'all dropped', mode: 'drop', pollSeconds: '1', statuses: ['dropped'] },
  {
    told: 'doubled and shuffled',
    mode: 'double-and-shuffle',
    pollSeconds: '86400',
    statuses: [200],
  },
])(
  'goes from an idea to closed milestones, with webhooks $told',
  async ({ mode, pollSeconds, statuses }) => {
    const { github, repo, env, issueOf, pullOf, expectValidRequests } = await startShop();
    const [maintainer, designer, stranger] = ['maintainer', 'designer', 'stranger'].map(repo.as);
    github.webhooks.setMode(mode, { seed: 7 });
    const port = await freePort();
    const bloom = bloomHome({
      env: {
        ...env,
        ...modelAt(await startModel()),
        BLOOM_PORT: port,
        BLOOM_PUBLIC_URL: `http://127.0.0.1:${port}/`,
        BLOOM_GITHUB_WEBHOOK_SECRET: 'a secret of the test',
        BLOOM_SCHEDULER_INTERVAL_SECONDS: pollSeconds,
        BLOOM_COLLABORATORS: 'script:engineer:2,designer:designer',
        BLOOM_SPECIALIST_REVIEWERS: 'security',
      },
    });
    showEventsOnFailure(bloom);
    configure(bloom);
    const { id } = await bloom.json(['new', 'A shop', '--github', 'acme/shop', '--yes']);

    const prices = await pullOf('prices');
    const built = prices.head.sha;
    await reviewOf(prices);
    maintainer.reportCheck(built, 'ci', 'failure', { title: 'Lint', summary: RED });
    const mended = await until('the mending', () => prices.head.sha !== built && prices.head.sha);
    await reviewOf(prices);
    stranger.review(prices.number, 'COMMENT', INTRUSION);
    maintainer.review(prices.number, 'COMMENT', '', [
      { path: 'prices.txt', line: 1, body: REMARK },
    ]);
    await until('the answer to the review', () => prices.head.sha !== mended);
    maintainer.reportCheck(prices.head.sha, 'ci', 'success');
    await merged(prices);

    const look = await issueOf('look');
    await until('the assignment', () => look.assignees.length > 0);
    expect(look.assignees).toEqual(['designer']);
    maintainer.label(look.number, 'good first issue');
    const drawn = designer.push('new-look', { 'look.txt': 'drawn\n' });
    const theirs = repo.item(
      designer.openPullRequest({ head: 'new-look', body: `Closes #${look.number}` }),
    );
    maintainer.reportStatus(drawn, 'ci', 'success');
    await merged(theirs);
    expect((await reviewOf(theirs)).body).toMatch(/\*\*Met:\*\* look works/);

    const basket = await pullOf('basket');
    expect(repo.git('ls-tree', '--name-only', basket.head.sha)).toMatch(/look.txt\nprices.txt/);
    maintainer.reportCheck(basket.head.sha, 'ci', 'success');
    await merged(basket);
    const panel = await reviewOf(basket, 'Specialists');
    expect(panel.body).toContain('The README promises more.');
    expect(basket.reviewComments).toMatchObject([{ path: 'basket.txt', line: 1 }]);

    await bloom.ok(['status', id, '--wait']);
    await expect
      .poll(() => repo.milestones.map(({ title, state }) => `${title} ${state}`).sort())
      .toEqual(['Browsing closed', 'Buying closed']);
    await expect
      .poll(() => Object.fromEntries(repo.issues().map((i) => [i.title, repo.labelsOn(i.number)])))
      .toEqual({
        'Do prices': ['eng:script', 'status:done', 'type:feature'],
        'Do look': ['eng:designer', 'good first issue', 'status:done', 'type:design'],
        'Do basket': ['eng:script', 'status:done', 'type:feature'],
      });
    expect(repo.issues().map(({ state }) => state)).toEqual(['closed', 'closed', 'closed']);
    expect(repo.pullRequests()).toHaveLength(3);
    for (const { reviews } of repo.pullRequests()) {
      const said = reviews.map(({ commit_id, body }) => commit_id + body.split('\n')[0]);
      expect(said).toEqual([...new Set(said)]);
    }
    expect(repo.git('show', 'main:prices.txt').trim()).toBe('built\nmended\nnamed');
    // The start, the PRD, and one commit for each task.
    expect(Number(repo.git('rev-list', '--first-parent', '--count', 'main'))).toBe(5);

    await github.webhooks.settled();
    const { deliveries } = github.webhooks;
    expect([...new Set(deliveries.map(({ status }) => status))]).toEqual(statuses);
    const repeats = deliveries.length / new Set(deliveries.map((each) => each.id)).size;
    expect(repeats > 1.5).toBe(mode === 'double-and-shuffle');
    expectValidRequests('repos/create-webhook', 'issues/create', 'pulls/create', 'pulls/merge');
    await expectNoDeadLetter(bloom);
    expect(JSON.stringify(await bloom.events()) + bloom.logs()).not.toContain(
      env.BLOOM_GITHUB_TOKEN,
    );
  },
  300_000,
);
