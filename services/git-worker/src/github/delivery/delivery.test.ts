import { describe, expect, it, vi } from 'vitest';
import { connectedProject } from '../fixtures/connected.ts';

const returned = (reason, evidence, more = {}) => ({
  outcome: 'returned',
  reason,
  evidence: expect.stringMatching(evidence),
  ...more,
});

describe('a pull request', () => {
  it('merges once across a crash, as the tree that was built, and is tidied away', async () => {
    const { run, repo, remote, owner, ada, offer, prepare, build, crashing } =
      await connectedProject();
    const { change, head } = await offer();
    const early = await prepare(change);
    ada.push('main', { 'ada.txt': 'ada' });
    expect(await run('AdvanceBranch', early)).toEqual({ outcome: 'moved' });

    const move = await prepare(change);
    const result = await crashing('pulls/merge', 'AdvanceBranch', move);
    const commit = remote.head();
    expect(result).toEqual({ outcome: 'advanced', commit });
    expect(owner.git('rev-parse', 'main', 'main^@', 'main^{tree}').split('\n')).toEqual([
      commit,
      move.from,
      owner.git('rev-parse', `${move.to}^{tree}`),
    ]);
    expect(owner.git('log', '-1', '--format=%s%n%(trailers)')).toBe(
      'Land task (#2)\nBloom-Project: shop01\nBloom-Task: task\nBloom-Change: task',
    );
    expect((await build(change)).entries).toEqual([
      { outcome: 'landed', change: 'task', commit, fingerprints: [expect.any(String)] },
    ]);

    const tidy = { repo, workspace: 'task', branches: ['bloom/task'], target: 'main' };
    expect(await run('TidyBranches', tidy)).toEqual({ deleted: [] });
    expect(await run('TidyBranches', { ...tidy, merged: head })).toEqual({
      deleted: ['bloom/task'],
    });
    expect(owner.git('for-each-ref', '--points-at', head)).toContain('/pulls/2');
  });

  it("merges by the repo's merge_style and convention, with no key to sign with", async () => {
    const files = { '.commitlintrc': 'extends: "@commitlint/config-conventional"' };
    const { run, repo, owner, offer, prepare } = await connectedProject({ files });
    repo.mergeStyle = 'merge';
    const { change, head } = await offer();
    owner.git('config', 'commit.gpgSign', 'true');
    const { commit } = await run('AdvanceBranch', await prepare(change));
    expect(owner.git('rev-parse', `${commit}^2`)).toBe(head);
    expect(owner.git('log', '-1', '--format=%s', commit)).toBe('feat: land task (#2)');
  });

  it("merges by a method that is allowed, and does not wait for the owner's checkout", async () => {
    const { run, remote, owner, offer, prepare } = await connectedProject();
    remote.addRuleset('main', { methods: ['merge'] });
    const { change, head } = await offer('task', { 'app.txt': 'two\n' });
    owner.write({ 'app.txt': 'unsaved\n' });
    const move = await prepare(change);
    const { commit } = await run('AdvanceBranch', move);
    expect(owner.git('rev-parse', `${commit}^2`, 'main')).toBe(`${head}\n${move.from}`);
    expect(owner.read('app.txt')).toBe('unsaved\n');
  });

  it('comes back when it is blocked, in conflict, pushed to or closed', async () => {
    const { run, github, remote, ada, offer, prepare } = await connectedProject();
    const { change, branch, pull } = await offer();
    const move = await prepare(change);
    const advance = () => run('AdvanceBranch', move);
    github.fail('pulls/merge', { status: 405, message: 'Commits must be signed' });
    expect(await advance()).toEqual(returned('trouble', /must be signed/));
    const elsewhere = { ...move, change: { ...change, target: 'next' } };
    expect(await run('AdvanceBranch', elsewhere)).toEqual(
      returned('trouble', /now goes into main/),
    );
    const targetHead = ada.push('main', { 'task.txt': 'hers\n' });
    expect(await advance()).toEqual(returned('conflict', /conflicts with main/, { targetHead }));
    ada.push(branch, { 'task.txt': 'hers\n' });
    expect(await advance()).toEqual(returned('stale', /has pushed/));
    ada.close(pull);
    expect(await advance()).toEqual(returned('stale', /closed/));
    expect(remote.head()).toBe(targetHead);
  });

  it("is brought up to a strict base once if it is Bloom's, and never if it is a person's", async () => {
    const { run, remote, owner, ada, offer, prepare, change: changeOf } = await connectedProject();
    const { change, branch, head, pull } = await offer();
    const hers = ada.push('hers', { 'hers.txt': 'hers' });
    const theirs = ada.openPullRequest({ head: 'hers' });
    const base = ada.push('main', { 'ada.txt': 'ada' });
    remote.protect('main', { strict: true });

    const refused = await prepare(changeOf('hers', { kind: 'work', head: hers }, { pull: theirs }));
    expect(await run('AdvanceBranch', refused)).toEqual(
      returned('conflict', /behind/, { targetHead: base }),
    );
    expect(remote.head('hers')).toBe(hers);

    const move = await prepare(change);
    const result = await run('AdvanceBranch', move);
    const update = remote.head(branch);
    expect(result).toMatchObject({ reason: 'updated', pull: { number: pull, head: update } });
    expect(owner.git('rev-parse', `${update}^@`)).toBe(`${head}\n${base}`);
    expect(await run('AdvanceBranch', move)).toEqual(result);

    const again = await prepare({ ...change, content: { kind: 'work', head: update } });
    remote.item(pull).undecided = 3;
    expect(await run('AdvanceBranch', again)).toMatchObject({ outcome: 'advanced' });
  });

  it('has a mended base merged in once, and only where the base has moved', async () => {
    const { run, remote, owner, ada, offer, repo } = await connectedProject();
    const { branch, head, pull } = await offer();
    const input = { repo, pull, head, target: 'main' };
    expect(await run('UpdatePull', input)).toEqual({ head: null });

    const base = ada.push('main', { 'ada.txt': 'ada' });
    const update = await run('UpdatePull', input);
    expect(update).toEqual({ head: remote.head(branch) });
    expect(owner.git('rev-parse', `${update.head}^@`)).toBe(`${head}\n${base}`);
    expect(await run('UpdatePull', input)).toEqual(update);

    const hers = ada.push(branch, { 'hers.txt': 'hers' });
    expect(await run('UpdatePull', input)).toEqual({ head: null });
    expect(remote.head(branch)).toBe(hers);
  });

  it("waits for GitHub's merge queue, and does not rejoin it when thrown out", async () => {
    const { run, github, remote, reports, offer, prepare } = await connectedProject();
    remote.addRuleset('main', { mergeQueue: true });
    const move = await prepare((await offer()).change);
    async function through(options?) {
      const advancing = run('AdvanceBranch', move);
      await vi.waitFor(() => expect(reports.pop().data.reason).toContain('merge queue'), 60_000);
      remote.runMergeQueue(options);
      return advancing;
    }
    expect(await through({ failing: true })).toEqual(returned('trouble', /let it go unmerged/));
    expect(
      github.requests.filter(({ operation }) => operation === 'pulls/merge-async'),
    ).toHaveLength(1);
    expect(await through()).toEqual({ outcome: 'advanced', commit: remote.head() });
  });
});

describe("a pull request in GitHub's merge queue", () => {
  /** Its job is stopped while it waits, as both a recall and a restart stop it. */
  async function givenQueued() {
    const project = await connectedProject();
    const { run, remote, reports, offer, prepare } = project;
    remote.addRuleset('main', { mergeQueue: true });
    const { change } = await offer();
    const move = await prepare(change);
    async function join() {
      const life = new AbortController();
      const stopped = expect(run('AdvanceBranch', move, { signal: life.signal })).rejects.toThrow();
      await vi.waitFor(() => expect(reports.pop().data.reason).toContain('merge queue'), 60_000);
      life.abort();
      await stopped;
    }
    await join();
    return { ...project, change, move, join, recall: { changes: [change], recalled: true } };
  }

  it('is taken out by a recall, across a crash, and can join again', async () => {
    const { remote, crashing, move, join, recall } = await givenQueued();
    const { entries } = await crashing('graphql/dequeue', 'BuildCandidate', recall);
    expect(entries).toMatchObject([{ outcome: 'built' }]);
    remote.runMergeQueue();
    expect(remote.head()).toBe(move.from);

    await join();
    remote.runMergeQueue();
    expect(remote.git('show', 'main:task.txt')).toBe('task');
  });

  it('stays there when its job is only stopped, or it is built again', async () => {
    const { remote, build, change } = await givenQueued();
    await build(change);
    remote.runMergeQueue();
    expect(remote.git('show', 'main:task.txt')).toBe('task');
  });

  it('has landed if GitHub merges it just ahead of the recall', async () => {
    const { run, github, remote, recall } = await givenQueued();
    github.before('graphql/dequeue', () => remote.runMergeQueue());
    const { entries } = await run('BuildCandidate', recall);
    expect(entries).toMatchObject([{ outcome: 'landed', commit: remote.head() }]);
  });

  it('is not called withdrawn while GitHub refuses to take it out', async () => {
    const { run, remote, recall } = await givenQueued();
    remote.setRole('bloom', 'read');
    await expect(run('BuildCandidate', recall)).rejects.toMatchObject({
      name: 'NotYetError',
      needsPerson: true,
      message: expect.stringContaining('#2 out of its merge queue'),
    });
  });
});

describe('a document', () => {
  const prd = { kind: 'document', path: 'PRD.md', text: 'A shop.\n' };

  it('is pushed where it may be, once', async () => {
    const { run, remote, owner, ada, change, prepare } = await connectedProject();
    const early = await prepare(change('prd', prd));
    ada.push('main', { 'ada.txt': 'ada' });
    expect(await run('AdvanceBranch', early)).toEqual({ outcome: 'moved' });
    const move = await prepare(change('prd', prd));
    expect(await run('AdvanceBranch', move)).toEqual({ outcome: 'advanced' });
    expect(await run('AdvanceBranch', move)).toEqual({ outcome: 'advanced' });
    expect([remote.head(), owner.read('PRD.md')]).toEqual([move.to, prd.text]);
  });

  it('takes a number past those of the decisions that are still proposed', async () => {
    const { run, remote, change, prepare, build } = await connectedProject();
    remote.protect('main');
    const prose = { context: 'Why.', decision: 'What.', alternatives: '', consequences: '' };
    const edges = { affects: { paths: [], requirements: [] }, supersedes: [], motivates: [] };
    function decision(title) {
      const derivesFrom = { project: 'shop01', approval: title, by: 'owner' };
      const record = { title, status: 'accepted', date: '', derivesFrom, ...prose, ...edges };
      return change(title, { kind: 'decision', record, moves: [] });
    }
    await run('AdvanceBranch', await prepare(decision('first')));
    expect((await build(decision('second'))).entries).toMatchObject([
      { path: expect.stringContaining('0002-second') },
    ]);
  });

  it('is proposed once where the branch is protected, and merged later', async () => {
    const { run, remote, change, prepare, crashing } = await connectedProject();
    remote.protect('main');
    const move = await prepare(change('prd', prd));
    const { reason, pull } = await crashing('pulls/create', 'AdvanceBranch', move);
    expect([reason, pull.head, remote.head()]).toEqual(['proposed', move.to, move.from]);
    expect(remote.pullRequests()).toMatchObject([
      { title: 'Land prd', head: { ref: 'bloom/docs-prd' } },
    ]);

    const offered = change('again', { kind: 'work', head: pull.head }, { pull: pull.number });
    await run('AdvanceBranch', await prepare(offered));
    expect(remote.git('show', 'main:PRD.md')).toBe('A shop.');
  });
});
