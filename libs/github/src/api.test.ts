import { inspect } from 'node:util';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connectGitHub } from './client.ts';
import { failureOf, shop, task } from './fixtures/shop.ts';
import { createThrottle } from './throttle.ts';

const secondsUntil = ({ resetsAt }) => (Date.parse(resetsAt) - Date.now()) / 1000;

describe('a crash between the reply and the record', () => {
  const review = ({ sha }) => ({
    key: 'r',
    sha,
    body: 'Fine.',
    comments: [{ path: 'one.txt', line: 1, body: 'Hm.' }],
  });
  const cases = {
    'issues/create': [(bloom) => bloom.ensureIssue(task()), (repo) => repo.issues()],
    'issues/create-milestone': [
      (bloom) => bloom.ensureMilestone(task()),
      (repo) => repo.milestones,
    ],
    'issues/create-label': [(bloom) => bloom.ensureLabels([]), (repo) => repo.labels],
    'issues/create-comment': [
      (bloom) => bloom.ensureComment(1, task()),
      (repo) => repo.item(1).comments,
    ],
    'pulls/create-review': [
      (bloom, pull) => bloom.ensureReview(1, review(pull)),
      (repo) => repo.item(1).reviews,
    ],
    'pulls/create': [
      (bloom) => bloom.ensurePullRequest(task({ head: 'two', base: 'main' })),
      (repo) => repo.pullRequests().slice(1),
    ],
    'pulls/merge': [
      (bloom, { sha }) => bloom.merge(1, { sha }),
      (repo) => repo.git('rev-list', 'main').split('\n').slice(1),
    ],
  };

  it.each(Object.keys(cases))('repeats no %s', async (operation) => {
    const [act, made] = cases[operation];
    const { github, repo, connect, offer, ada } = await shop();
    const pull = await offer();
    ada.push('two', { 'two.txt': '2' });
    const earlier = github.requests.length;
    const life = new AbortController();
    const held = github.hold(operation);
    const first = failureOf(act(connect({ signal: life.signal }), pull));
    await held.reached;
    life.abort(new Error('killed'));
    expect((await first).message).toBe('killed');
    expect(made(repo)).toHaveLength(1);

    await act(connect(), pull);
    expect(made(repo)).toHaveLength(1);
    expect(
      github.requests.slice(earlier).filter((each) => each.operation === operation),
    ).toHaveLength(1);
  });
});

describe('failures', () => {
  it.each([502, undefined])(
    'never repeats a write that ended in %s without looking',
    async (status) => {
      const { github, repo, bloom } = await shop();
      github.fail('issues/create', { status, afterEffect: true });
      expect(await failureOf(bloom.ensureIssue(task()))).toMatchObject({ kind: 'environment' });
      expect(await bloom.ensureIssue(task())).toMatchObject({ number: 1, created: false });
      expect(repo.issues()).toHaveLength(1);
    },
  );

  it('reads again after a 5xx, three times in all', async () => {
    const { github, bloom } = await shop();
    github.fail('repos/get', { status: 503, times: 2 });
    expect((await bloom.inspect()).name).toBe('acme/shop');
    github.fail('repos/get', { status: 500, times: 3 });
    expect(await failureOf(bloom.inspect())).toMatchObject({ kind: 'environment' });
  });

  it.each([403, 429])('waits out a short %i, and reports a long one', async (status) => {
    const { github, repo, bloom } = await shop();
    github.fail('issues/create', { status, retryAfter: 1 });
    const started = Date.now();
    await bloom.ensureIssue(task());
    expect(Date.now() - started).toBeGreaterThanOrEqual(1000);
    expect(repo.issues()).toHaveLength(1);

    github.fail('*', { status, retryAfter: 600 });
    const failure = await failureOf(bloom.inspect());
    expect(failure.kind).toBe('limit');
    expect(secondsUntil(failure)).toBeCloseTo(600, -2);
    const sent = github.requests.length;
    expect(await failureOf(bloom.readState())).toEqual(failure);
    expect(github.requests).toHaveLength(sent);
  });

  it('names the reset when the quota is spent', async () => {
    const { bloom } = await shop({ server: { quota: 2 } });
    const failure = await failureOf(bloom.ensureIssue(task()));
    expect(failure.kind).toBe('limit');
    expect(secondsUntil(failure)).toBeCloseTo(3600, -2);
  });

  it('tells a lack of access from a limit, and from a revoked token, which it never shows', async () => {
    const { github, repo, bloom, token, connect } = await shop();
    repo.setRole('bloom', 'read');
    expect(await failureOf(bloom.ensureLabels([]))).toMatchObject({ kind: 'setup' });
    github.revoke(token);
    const error = await connect()
      .inspect()
      .catch((thrown) => thrown);
    expect(error.failure).toEqual({
      kind: 'credential',
      message: expect.stringContaining('BLOOM_GITHUB_TOKEN'),
    });
    expect(inspect(error, { depth: 9 })).not.toContain(token);
  });

  it('says what is wrong with a name, a token or a key', async () => {
    const { github, connect } = await shop();
    const client = connectGitHub({ apiUrl: github.apiUrl, auth: { token: 'x' } });
    for (const name of ['shop', 'acme/..', 'acme/shop/issues'])
      expect(() => client.repo(name)).toThrow('owner/repo');
    expect(() => connect({ auth: { token: 'a\nb' } })).toThrow('BLOOM_GITHUB_TOKEN');
    expect(() => connect({ auth: { appId: 1, privateKey: 'app.pem' } })).toThrow('.pem file');
  });
});

describe('an App', () => {
  it('renews an expired token, and still knows its own issues', async () => {
    const { github, repo, connect } = await shop({ isPrivate: true });
    const { appId, privateKey } = github.installApp([repo]);
    const bloom = connect({
      auth: { appId: String(appId), privateKey: privateKey.replaceAll('\n', '\\n') },
    });
    expect(await bloom.inspect()).toMatchObject({
      login: 'bloom[bot]',
      problems: [],
      canManageWebhooks: false,
    });
    await bloom.ensureIssue(task());

    github.advance(3601);
    expect(await bloom.ensureIssue(task())).toMatchObject({ number: 1, created: false });
    expect(github.requests.filter(({ status }) => status === 401)).toHaveLength(1);
  });

  it('says where it is not installed, and what it is not granted', async () => {
    const { github, repo, connect } = await shop();
    expect((await failureOf(connect({ auth: github.installApp([]) }).inspect())).message).toContain(
      'not installed in acme/shop',
    );
    const permissions = {
      contents: 'read',
      issues: 'write',
      pull_requests: 'write',
      checks: 'write',
      statuses: 'read',
    };
    const { problems } = await connect({
      auth: github.installApp([repo], { permissions }),
    }).inspect();
    expect(problems).toEqual(['The App cannot write contents. Grant that in its permissions.']);
  });
});

describe('the pace of writes', () => {
  it('is 80 a minute and 500 an hour, and holds no read up', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: 0 });
    onTestFinished(() => void vi.useRealTimers());
    const throttle = createThrottle({ patienceSeconds: 0 });
    const admitted = [];
    for (let minute = 0; minute <= 60; minute++) {
      vi.setSystemTime(minute * 60_000);
      let count = 0;
      while ((await failureOf(throttle.admit(true))).kind !== 'limit') count++;
      admitted.push(count);
      await throttle.admit(false);
    }
    expect(admitted).toEqual([...Array(6).fill(80), 20, ...Array(53).fill(0), 80]);
  });

  it('holds for every operation', async () => {
    const { repo, bloom } = await shop({ client: { writes: { perMinute: 80, perHour: 2 } } });
    expect(await failureOf(bloom.ensureLabels(['type:a', 'type:b']))).toMatchObject({
      kind: 'limit',
    });
    expect(repo.labels).toHaveLength(2);
  });
});
