import { bloomHome, repoAt } from '@bloom/testing';
import { expect, it } from 'vitest';
import {
  configure,
  expectNoDeadLetter,
  merged,
  REMARK,
  showEventsOnFailure,
  startShop,
  until,
} from '../github/fixtures/team.ts';

const PRD = 'docs/prd/a-shop.md';
const TASKS = ['groundwork', 'main-case', 'bad-input', 'tests', 'docs'];

it('offers a feature as one pull request, and takes it out again by another', async () => {
  const { repo, env, pullOf, expectValidRequests } = await startShop();
  const [maintainer, start] = [repo.as('maintainer'), repo.head()];
  const git = (...args) => repo.git(...args).trim();
  const bloom = bloomHome({
    env: { ...env, BLOOM_LLM_PROVIDER: 'fake', BLOOM_SCHEDULER_INTERVAL_SECONDS: '1' },
  });
  showEventsOnFailure(bloom);
  configure(bloom);
  const where = ['--github', 'acme/shop', '--deliver', 'feature'];
  const { id } = await bloom.json(['new', 'A shop', ...where, '--yes']);

  // The five tasks and the PRD arrive together, and nothing has reached main before them.
  const pull = await pullOf('deliver');
  const offered = pull.head.sha;
  expect([repo.pullRequests().length, repo.head()]).toEqual([1, start]);
  expect(git('diff', '--name-only', start, offered).split('\n')).toEqual(
    expect.arrayContaining([PRD, ...TASKS.map((task) => `${task}.txt`)]),
  );
  const { text } = await bloom.json(['report', id]);
  expect(pull.body).toContain(text.slice(0, text.indexOf('It is on')));
  expect(pull.body).toContain('This run was simulated');

  // A reviewer's comment becomes a task. Its work joins the same pull request, as do people's pushes.
  maintainer.push(pull.head.ref, { 'touch-up.txt': 'by hand\n' }, { message: 'Touch it up' });
  const moved = maintainer.push('main', { 'trays.txt': 'wooden\n' });
  maintainer.review(pull.number, 'COMMENT', '', [{ path: 'docs.txt', line: 1, body: REMARK }]);
  await until('the answer to the review', () => git('ls-tree', pull.head.sha, 'feedback.txt'));
  expect(git('show', `${pull.head.sha}:feedback.txt`)).toBe('built\nnamed');
  await until('the reply', () => pull.comments.find(({ body }) => body.includes('says named')));
  maintainer.reportCheck(pull.head.sha, 'ci', 'success');
  await merged(pull);
  await bloom.ok(['status', id, '--wait']);

  expect(repo.pullRequests()).toHaveLength(1);
  expect(git('rev-parse', 'main^@')).toBe(moved);
  expect(git('rev-parse', 'main^{tree}')).toBe(git('rev-parse', `${pull.head.sha}^{tree}`));
  const why = (path) => bloom.api(`/api/why?project=${id}&path=${path}&line=1`);
  for (const task of TASKS) {
    const { reasons } = await why(`${task}.txt`);
    expect(reasons).toMatchObject([{ kind: 'task', landing: { task: { id: task } } }]);
  }
  expect((await why(PRD)).reasons).toMatchObject([{ kind: 'document' }]);
  expect((await why('trays.txt')).reasons).toMatchObject([{ kind: 'outside' }]);
  expect((await why('touch-up.txt')).reasons).toMatchObject([
    { landing: { task: { id: 'deliver' } } },
  ]);
  const { stdout } = await bloom.ok(['why', 'feedback.txt:2', '--project', id]);
  expect(stdout).toContain('Act on the review comments (feedback)');

  // The revert keeps what others have added since, and needs neither an agent nor a model.
  const theirs = maintainer.push('main', { 'theirs.txt': 'kept\n' });
  const before = (await bloom.events(id)).length;
  const { calls } = (await bloom.json(['cost', id])).total;
  await bloom.ok(['revert', '--project', id, '--all']);
  const revert = await pullOf('revert-all');
  maintainer.reportCheck(revert.head.sha, 'ci', 'success');
  await merged(revert);
  await bloom.ok(['status', id, '--wait']);

  expect(repo.pullRequests()).toHaveLength(2);
  expect(git('rev-parse', 'main^@')).toBe(theirs);
  expect(git('diff', '--name-only', start, 'main')).toBe('theirs.txt\ntrays.txt');
  const since = (await bloom.events(id)).slice(before).map(({ type }) => type);
  expect(since).toContain('TaskDone');
  expect(since).not.toContain('AttemptStarted');
  expect((await bloom.json(['cost', id])).total.calls).toBe(calls);
  expect((await bloom.json(['report', id])).headline).toBe('reverted');
  const clone = repoAt((await bloom.api(`/api/projects/${id}`)).repos[0].path);
  await expect.poll(() => clone.git('branch', '--list', 'bloom/*')).toBe('');
  await expect
    .poll(() =>
      repo
        .issues()
        .filter(({ state }) => state === 'open')
        .map(({ title }) => title),
    )
    .toEqual([]);
  expectValidRequests('pulls/create', 'pulls/merge');
  await expectNoDeadLetter(bloom);
}, 900_000);
