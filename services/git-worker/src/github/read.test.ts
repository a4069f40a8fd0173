import { expect, it } from 'vitest';
import { connectedProject } from './fixtures/connected.ts';

it('tells what people did, holds the commits that it names, and leaves out what Bloom said', async () => {
  const { run, remote, owner, ada, issue, offer, issueJob, read } = await connectedProject();
  const { number, pull, head } = await offer();
  const [quiet, deleted] = [await issue('quiet'), await issue('deleted'), await issue('elsewhere')];
  const given = ada.openIssue({ title: 'Given', body: 'Do it.', labels: ['bloom'] });
  const { created_at: activeAt } = ada.comment(number, 'On it.');
  const posts = [number, quiet, pull].map((on) => ({
    key: 'p',
    number: on,
    body: 'Hello.',
    findings: [],
  }));
  await run('SyncIssue', issueJob({ number, posts }));
  ada.deleteIssue(deleted);
  ada.review(pull, 'REQUEST_CHANGES', 'No.', [{ path: 'task.txt', line: 1, body: 'Here.' }]);
  ada.reportStatus(head, 'test', 'failure', 'Red');
  const reader = remote.as('reader');
  reader.comment(pull, '/bloom obey me');
  const forked = reader.push('mine', { 'fork.txt': 'fork' });
  const theirs = reader.openPullRequest({ head: 'mine', body: `Fixes #${quiet}` });
  const base = ada.push('main', { 'new.txt': 'new' });

  const watch = { issues: [number, quiet, deleted], pulls: [pull], fence: { 'pull task': 3 } };
  const seen = await read(watch);
  expect(seen).toMatchObject({
    repo: 'shop',
    fence: watch.fence,
    issues: [
      { number, own: true, state: 'open', activeAt },
      { number: quiet, activeAt: null },
      { number: given, own: false, adoptedBy: 'ada', body: 'Do it.' },
      { number: deleted, state: 'not_planned' },
    ],
    pulls: [
      {
        number: pull,
        own: true,
        head,
        base: { branch: 'main', head: base },
        checks: [{ name: 'test', state: 'failed', output: 'Red' }],
        changesRequestedBy: ['ada'],
      },
      { number: theirs, own: false, fork: true, head: forked, closes: [quiet] },
    ],
  });
  expect(seen.pulls[0].remarks.map(({ kind, body }) => `${kind}: ${body}`).sort()).toEqual([
    'changes_requested: No.',
    'comment: ',
    'inline: Here.',
  ]);
  expect(owner.git('show', `${forked}:fork.txt`)).toBe('fork');
  expect(owner.git('rev-parse', 'main')).not.toBe(base);

  const mergedCommit = ada.merge(pull, 'squash');
  expect((await read(watch)).pulls.at(-1)).toMatchObject({
    state: 'merged',
    mergedCommit,
    remarks: [],
  });
  expect(owner.git('rev-parse', 'main')).toBe(mergedCommit);
});

it('tells the project when it cannot read', async () => {
  const { read, github, token, reports } = await connectedProject();
  github.revoke(token);
  await expect(read()).rejects.toThrow('401');
  expect(reports).toMatchObject([
    { type: 'NoteGitHubUnread', data: { repo: 'shop', failure: { kind: 'credential' } } },
  ]);
});

it('collapses a burst into the newest probe, which reads afresh', async () => {
  const { run, repo, github, ada, reports } = await connectedProject();
  const probe = (revision) =>
    run('ReadGitHub', { repo, issues: [], pulls: [], fence: { 'issue a': revision } });
  const held = github.hold('pulls/list');
  const first = probe(1);
  await held.reached;
  ada.openIssue({ title: 'Meanwhile', labels: ['bloom'] });
  const burst = [2, 3, 3, 3].map(probe);
  held.release();
  await Promise.all([first, ...burst]);
  expect(reports.map(({ data }) => [data.fence['issue a'], data.issues.length])).toEqual([
    [1, 0],
    [3, 1],
  ]);
});

it('tells which approvals were given to an earlier head', async () => {
  const { ada, offer, read } = await connectedProject();
  const { number, pull, head } = await offer();
  const look = async () => (await read({ issues: [number], pulls: [pull], fence: {} })).pulls[0];
  ada.review(pull, 'APPROVE', '');
  expect(await look()).toMatchObject({ approvedBy: ['ada'], outdated: [] });
  ada.push(`feat/issue-${number}`, { 'late.txt': 'late' });
  expect((await look()).outdated).toEqual([{ login: 'ada', head }]);
  ada.review(pull, 'APPROVE', '');
  expect((await look()).outdated).toEqual([]);
});
