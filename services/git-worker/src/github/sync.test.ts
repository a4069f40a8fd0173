import { describe, expect, it } from 'vitest';
import { makeWorker, refusal } from '../fixtures/worker.ts';
import { connectedProject } from './fixtures/connected.ts';

const askingFor = ({ url }) => ({
  name: 'ACME/shop',
  account: 'owner',
  webhook: { url: `${url}/unheard`, secret: 'a secret' },
});

describe('connecting', () => {
  it('reports the rules, and makes the labels and the webhook once', async () => {
    const { ask, github, remote } = await connectedProject({ role: 'admin' });
    const asking = askingFor(github);
    remote.protect('main', { checks: ['test'], approvals: 2 });
    await ask.ConnectGitHub(asking);
    expect(await ask.ConnectGitHub(asking)).toMatchObject({
      binding: {
        name: 'acme/shop',
        protected: true,
        requiredChecks: ['test'],
        requiredApprovals: 2,
        webhook: true,
      },
      cloneUrl: remote.cloneUrl,
      warnings: [],
    });
    expect(remote.hooks).toHaveLength(1);
    const labels = remote.labels.map(({ name }) => name);
    expect(labels).toEqual(expect.arrayContaining(['bloom', 'type:fix', 'status:needs-attention']));
    expect(labels.filter((name) => name.startsWith('status:'))).toHaveLength(8);
  });

  it('refuses without write access, and polls where it may not add a webhook', async () => {
    const { ask, github, remote } = await connectedProject({ role: 'read' });
    const asking = askingFor(github);
    await expect(ask.ConnectGitHub(asking)).rejects.toMatchObject(refusal('setup', /cannot write/));
    expect(remote.labels).toEqual([]);
    remote.setRole('bloom', 'write');
    expect(await ask.ConnectGitHub({ ...asking, branch: 'not-yet' })).toMatchObject({
      binding: { webhook: false },
      warnings: [expect.stringContaining('polls instead')],
    });
  });

  it.each([
    [{}, /Set BLOOM_GITHUB_TOKEN/],
    [{ BLOOM_GITHUB_APP_ID: '1' }, /needs both/],
  ])('says what to set on a host with %o', async (settings, advice) => {
    const { open } = makeWorker({ BLOOM_GITHUB_API_URL: 'http://127.0.0.1:1', ...settings });
    await expect(open({ github: 'acme/shop' })).rejects.toMatchObject(refusal('setup', advice));
  });

  it("acts with a project's own token, in a clone of its owner's own", async () => {
    const { github, remote, repo, owners, tokens, open, issue } = await connectedProject();
    tokens.set('shop01', github.tokenFor('ada'));
    owners.set('shop01', 'ada');
    expect(remote.item(await issue()).user).toBe('ada');
    expect((await open({ github: remote.name })).path).not.toBe(repo.path);
  });
});

it('makes a milestone and an issue once across crashes, and leaves people their edits', async () => {
  const { run, repo, remote, ada, issue, issueJob, crashing, reports } = await connectedProject();
  const plan = { repo, key: 'm1', title: 'First', body: 'A goal.', closed: false, signature: 's' };
  const { milestone } = await crashing('issues/create-milestone', 'SyncMilestone', plan);
  const first = await issue('first');
  const body = `- [ ] It adds up\n\n### Depends on\n\n- #${first}`;
  const draft = {
    key: 'second',
    title: 'Second',
    body,
    milestone: milestone.number,
    blockedBy: [first],
  };
  const made = await crashing(
    'issues/create',
    'SyncIssue',
    issueJob({ draft, labels: { type: 'fix', status: 'todo' }, synced: { text: '1' } }),
  );
  const { number, url } = made.issue;
  expect(made).toMatchObject({ synced: { text: '1' }, posted: [] });
  expect(remote.issues()).toHaveLength(2);
  expect(remote.item(number)).toMatchObject({
    body: expect.stringContaining(body),
    milestone: { title: 'First' },
    blockedBy: [{ number: first }],
  });

  ada.label(number, 'urgent');
  ada.editIssue(number, { title: 'As Ada says' });
  const closing = issueJob({
    number,
    draft: { ...draft, title: 'Renamed', body: 'New text.' },
    labels: { status: 'done', eng: 'ada' },
    assign: { add: ['ada', 'nobody'], remove: [] },
    posts: [{ key: 'p', number, body: 'Done.', findings: [] }],
    state: 'completed',
  });
  expect(await crashing('issues/create-comment', 'SyncIssue', closing)).toMatchObject({
    issue: { number, url },
    posted: ['p'],
  });
  expect(remote.labelsOn(number)).toEqual(['eng:ada', 'status:done', 'type:fix', 'urgent']);
  expect(remote.item(number)).toMatchObject({
    title: 'As Ada says',
    body: expect.stringContaining('New text.'),
    assignees: ['ada'],
    state: 'closed',
    comments: [{ body: expect.stringContaining('Done.') }],
  });
  expect(reports.at(-1).data.text).toContain('would not let nobody be assigned');

  await run('SyncMilestone', { ...plan, closed: true });
  expect(remote.milestones).toMatchObject([{ state: 'closed' }]);

  ada.deleteIssue(number);
  expect(await run('SyncIssue', closing)).toMatchObject({ posted: ['p'] });
  remote.setRole('bloom', 'none');
  await expect(run('SyncIssue', closing)).rejects.toMatchObject(refusal('setup', /has access/));
});

it('posts one review with every finding, asks for reviewers and closes a pull request', async () => {
  const { run, remote, offer, issueJob, crashing } = await connectedProject();
  const { number, pull, head } = await offer();
  const findings = [
    { text: 'In the diff', path: 'task.txt', line: 1 },
    { text: 'Outside it', path: 'app.txt', line: 1 },
    { text: 'In general' },
  ];
  const posts = [{ key: 'panel', number: pull, sha: head, body: 'Specialists', findings }];
  const asked = { number: pull, reviewers: ['ada'], close: false };
  await crashing('pulls/create-review', 'SyncIssue', issueJob({ number, posts, pull: asked }));
  expect(remote.item(pull)).toMatchObject({
    reviews: [{ state: 'COMMENTED', body: expect.stringMatching(/In general[^]*Outside it/) }],
    reviewComments: [{ path: 'task.txt', body: expect.stringContaining('In the diff') }],
    requested: ['ada'],
  });
  await run('SyncIssue', issueJob({ number, pull: { ...asked, close: true } }));
  expect(remote.item(pull).state).toBe('closed');
});
