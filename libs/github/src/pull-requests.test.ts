import { describe, expect, it } from 'vitest';
import { numbered, shop, task } from './fixtures/shop.ts';

describe('a pull request', () => {
  it('closes its own issue and no other, and is not opened again once closed', async () => {
    const { repo, bloom, offer, ada } = await shop();
    await bloom.ensureIssue(task());
    ada.openIssue({ title: 'Unrelated' });
    const { number, sha } = await offer('one', undefined, {
      closes: 1,
      title: 'Fix #2',
      body: 'Also fixes #2.',
    });
    await bloom.merge(number, { sha, message: 'Resolves: #2' });
    expect(repo.issues().map(({ state }) => state)).toEqual(['closed', 'open']);
    expect(await bloom.closePullRequest(number)).toBe('merged');

    const second = await offer('two');
    expect(await bloom.closePullRequest(second.number)).toBe('closed');
    expect(await bloom.ensurePullRequest(second.draft)).toMatchObject({
      number: second.number,
      state: 'closed',
    });
    const [later, known] = [
      { ...second.draft, key: 'of a later commit' },
      { number: second.number },
    ];
    expect(await bloom.ensurePullRequest({ ...later, ...known })).toMatchObject(known);
    expect(await bloom.ensurePullRequest(later)).toMatchObject({ created: true });
  });

  it("adopts a person's for its branch, but not a fork's of the same name", async () => {
    const { repo, bloom, ada } = await shop();
    for (const person of [repo.as('stranger'), ada]) {
      person.push('feat/issue-1', { 'a.txt': person.login });
      person.openPullRequest({ head: 'feat/issue-1', body: 'Mine.' });
    }
    expect(
      await bloom.ensurePullRequest(task({ head: 'feat/issue-1', base: 'main' })),
    ).toMatchObject({ number: 2, created: false });
    expect(repo.item(2).body).toBe('Mine.');
  });

  it('asks each reviewer once for each head', async () => {
    const { repo, bloom, offer, ada } = await shop();
    const { number, head } = await offer();
    expect(await bloom.requestReviewers(number, ['stranger', 'ada', 'bloom', 'grace'])).toEqual({
      refused: ['bloom', 'stranger'],
    });
    ada.review(number, 'REQUEST_CHANGES', 'No.');
    await bloom.requestReviewers(number, ['ada', 'grace']);
    expect(repo.item(number).requested).toEqual(['grace']);
    repo.as('bloom').push(head, { 'one.txt': 'better' });
    await bloom.requestReviewers(number, ['ada', 'grace']);
    expect(repo.item(number).requested).toEqual(['grace', 'ada']);
  });
});

describe('a review', () => {
  const change = { 'app.txt': numbered(40).replace('line 20\n', 'twenty\n') };
  const at = (line, path = 'app.txt') => ({ path, line, body: `About ${path} ${line}.` });

  it('goes inline where the line is in the diff, and in the body otherwise', async () => {
    const { repo, bloom, offer } = await shop();
    const { number, sha } = await offer('one', change);
    await bloom.ensureReview(number, {
      key: 'r',
      sha,
      body: 'Verdict.',
      comments: [at(16), at(17), at(23), at(24), at(1, 'other.txt')],
    });
    const { reviews, reviewComments } = repo.item(number);
    expect(reviewComments.map(({ line }) => line)).toEqual([17, 23]);
    expect(reviews).toMatchObject([{ state: 'COMMENTED', commit_id: sha }]);
    expect(reviews[0].body.match(/`.*`/g)).toEqual([
      '`app.txt:16`',
      '`app.txt:24`',
      '`other.txt:1`',
    ]);
  });

  it('survives a 422 on an inline comment, and a forced push', async () => {
    const { github, repo, bloom, offer, ada } = await shop();
    const { number, sha, head } = await offer('one', change);
    const draft = { sha, body: 'Verdict.', comments: [at(20)] };
    github.fail('pulls/create-review', { status: 422, message: 'Line could not be resolved' });
    await bloom.ensureReview(number, { key: 'first', ...draft });
    github.before('pulls/create-review', () =>
      ada.push(head, { 'b.txt': 'b' }, { from: 'main', force: true }),
    );
    await bloom.ensureReview(number, { key: 'second', ...draft });

    const { reviews, reviewComments } = repo.item(number);
    expect(reviewComments).toEqual([]);
    expect(
      reviews.map(({ body }) => [body.includes('About app.txt 20.'), body.includes(sha)]),
    ).toEqual([
      [true, false],
      [true, true],
    ]);
  });

  it('loses no finding to the limit on a body', async () => {
    const { repo, bloom, offer } = await shop();
    const { number, sha } = await offer();
    const comments = Array.from({ length: 30 }, (_, index) => ({
      path: `file-${index}`,
      body: 'x'.repeat(5000),
    }));
    await bloom.ensureReview(number, { key: 'r', sha, body: 'Verdict.', comments });
    const pull = repo.item(number);
    expect(
      [...pull.reviews, ...pull.comments].flatMap(({ body }) => body.match(/file-\d+/g)),
    ).toEqual(comments.map(({ path }) => path));
  });
});

describe('merging', () => {
  it.each([
    ['squash', 1],
    ['merge', 2],
    ['rebase', 1],
  ])('uses %s where only that is allowed', async (method, parents) => {
    const { repo, bloom, offer, ada } = await shop();
    const { number, sha } = await offer();
    const baseSha = ada.push('main', { 'other.txt': 'other' });
    repo.addRuleset('main', { methods: [method] });
    const outcome = await bloom.merge(number, { sha, baseSha, method: 'merge' });
    expect(outcome).toEqual({ outcome: 'merged', commit: repo.head(), head: sha });
    expect(repo.git('log', '-1', '--format=%P', 'main').split(' ')).toEqual(
      [baseSha, sha].slice(0, parents),
    );
    expect(repo.git('ls-tree', '--name-only', 'main')).toBe('app.txt\none.txt\nother.txt');
    expect(await bloom.merge(number, { sha, baseSha })).toEqual(outcome);
  });

  it('lands nothing but what was reviewed and verified', async () => {
    const { github, repo, bloom, offer, ada } = await shop();
    const { number, sha, head } = await offer();
    const baseSha = repo.head();
    github.before('pulls/merge', () => ada.push(head, { 'late.txt': 'late' }));
    expect(await bloom.merge(number, { sha })).toEqual({
      outcome: 'head_moved',
      head: repo.head(head),
    });
    expect(repo.head()).toBe(baseSha);

    const request = { sha: repo.head(head), baseSha };
    const base = ada.push('main', { 'other.txt': 'other' });
    expect(await bloom.merge(number, request)).toEqual({ outcome: 'base_moved', base });
    ada.push('main', { 'one.txt': 'mine' });
    expect(await bloom.merge(number, request)).toEqual({ outcome: 'conflict' });
    ada.close(number);
    expect(await bloom.merge(number, request)).toEqual({ outcome: 'closed' });
  });

  it('waits for checks and approvals, and says when it is behind', async () => {
    const { repo, bloom, offer, ada } = await shop();
    const [first, second] = [await offer('one'), await offer('two')];
    const outcome = async ({ number, sha }) => (await bloom.merge(number, { sha })).outcome;
    repo.protect('main', { checks: ['test'], approvals: 1, strict: true });
    ada.reportCheck(first.sha, 'test', 'success');
    repo.as('reader').review(first.number, 'APPROVE');
    expect(await outcome(first)).toBe('blocked');
    ada.review(first.number, 'APPROVE');
    expect(await outcome(first)).toBe('merged');
    expect(await outcome(second)).toBe('behind');
  });

  it.each(['addRuleset', 'protect'])(
    'goes through a merge queue that is set by %s',
    async (how) => {
      const { repo, bloom, offer, ada } = await shop();
      const { number, sha } = await offer();
      repo[how]('main', { checks: ['test'], mergeQueue: true });
      expect(await bloom.merge(number, { sha })).toEqual({
        outcome: 'blocked',
        reason: expect.stringContaining('"test"'),
      });
      ada.reportStatus(sha, 'test', 'success');
      expect(await bloom.merge(number, { sha })).toEqual({ outcome: 'queued' });
      expect(await bloom.merge(number, { sha })).toEqual({ outcome: 'queued' });
      repo.runMergeQueue();
      expect(await bloom.merge(number, { sha })).toEqual({
        outcome: 'merged',
        commit: repo.head(),
        head: sha,
      });
    },
  );
});
