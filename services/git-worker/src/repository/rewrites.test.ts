import { describe, expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\n';

/** A task that was cut just after the owner committed a password. */
async function begin() {
  const project = makeProject({ 'app.txt': LINES });
  const { owner, cut, handIn, change } = project;
  const dropped = owner.commit({ 'password.txt': 'oops\n', 'wanted.txt': '1\n' });
  const agent = await cut();
  agent.commit({ 'a.txt': 'a\n' });
  const offer = async (id = 'c1', from = agent) =>
    change(id, { kind: 'work', head: (await handIn(from)).head, branch: from.branch });
  const files = () => owner.git('ls-tree', '-r', '--name-only', 'main').split('\n');
  const history = () => owner.git('rev-list', 'main').split('\n');
  return { ...project, agent, dropped, offer, files, history };
}

const rewrites = {
  drops: (owner) => owner.git('reset', '-q', '--hard', 'HEAD~'),
  amends(owner) {
    owner.git('rm', '-q', 'password.txt');
    owner.git('commit', '-q', '--amend', '-m', 'Without it');
  },
  'rebases and purges'(owner) {
    owner.git('switch', '-qc', 'upstream', 'HEAD~');
    owner.commit({ 'theirs.txt': '1\n' });
    owner.git('rebase', '-q', 'upstream', 'main');
    owner.commit({ 'password.txt': null });
    owner.git('reflog', 'expire', '--expire=now', '--all');
    owner.git('gc', '-q', '--prune=now');
  },
};

describe.each(Object.entries(rewrites))('when the owner %s a commit under a task', (_, rewrite) => {
  it.each(['before', 'after'])('only its own change lands, %s it is handed in', async (when) => {
    const { owner, offer, land, build, dropped, files, history } = await begin();
    const early = when === 'after' && (await offer());
    rewrite(owner);
    const before = files();
    const change = early || (await offer());
    const commit = await land(change);

    expect(files()).toEqual(['a.txt', ...before]);
    expect(history()).not.toContain(dropped);
    expect((await build(change)).entries).toEqual([{ outcome: 'landed', change: 'c1', commit }]);
  });

  it('only its own change is reviewed', async () => {
    const { owner, agent, handIn } = await begin();
    rewrite(owner);
    expect((await handIn(agent)).files).toEqual(['a.txt']);
  });
});

describe('after a commit was dropped', () => {
  it('it stays out of every task built on it, and of more work in the same workspace', async () => {
    const { owner, agent, cut, offer, land, dropped, files, history } = await begin();
    const other = await cut('other');
    other.commit({ 'b.txt': 'b\n' });
    rewrites.drops(owner);
    await land(await offer());
    await land(await offer('c2', other));
    agent.commit({ 'a.txt': 'again\n' });
    await land(await offer('c3'));

    expect(files()).toEqual(['a.txt', 'app.txt', 'b.txt']);
    expect(owner.read('a.txt')).toBe('again\n');
    expect(history()).not.toContain(dropped);
  });

  it('work that edits what was dropped conflicts', async () => {
    const { owner, agent, offer, build } = await begin();
    agent.commit({ 'wanted.txt': '2\n' });
    rewrites.drops(owner);
    const [entry] = (await build(await offer())).entries;
    expect(entry).toMatchObject({ outcome: 'conflict', files: ['wanted.txt'] });
  });

  it('work that never held it lands as a merge', async () => {
    const { owner, agent, offer, land } = await begin();
    owner.commit({ 'later.txt': '1' });
    const change = await offer();
    rewrites.drops(owner);
    expect(owner.git('rev-parse', `${await land(change)}^2`)).toBe(agent.git('rev-parse', 'HEAD'));
  });

  it('it stays out of a branch that Bloom made from it', async () => {
    const { owner, offer, land, change, dropped, files, history } = await begin();
    const head = await land({ ...(await offer()), target: 'login' });
    rewrites.drops(owner);
    await land(change('c2', { kind: 'work', head, branch: 'login' }, { from: 'login' }));
    expect(files()).toEqual(['a.txt', 'app.txt']);
    expect(history()).not.toContain(dropped);
  });

  it('it stays out of a later task that is given such a branch', async () => {
    const { owner, cut, ask, repo, offer, land, dropped, files, history } = await begin();
    const landed = await land({ ...(await offer()), target: 'login' });
    rewrites.drops(owner);
    const later = await cut('later');
    const merging = [{ name: 'a', revision: landed, on: ['login'] }];
    const { merges } = await ask.ReadRules({ repo, workspace: later, merging });
    later.git('merge', '-q', merges[0].commit);
    await land(await offer('c2', later));
    expect(files()).toEqual(['a.txt', 'app.txt']);
    expect(history()).not.toContain(dropped);
  });

  it.each(['its work moves on', 'a task is given its work'])(
    'it stays out of a feature that such a branch reaches, as %s',
    async (way) => {
      const { owner, cut, ask, repo, offer, land, change, dropped, files, history } = await begin();
      const side = await land({ ...(await offer()), target: 'login' });
      rewrites.drops(owner);
      const target = 'bloom/feature';
      owner.git('branch', target, 'main');
      let onward = change('c2', { kind: 'work', head: side, branch: 'login' }, { from: 'login' });
      if (way === 'a task is given its work') {
        const later = await cut('later', { target });
        const merging = [{ name: 'a', revision: side, on: ['login'] }];
        const { merges } = await ask.ReadRules({ repo, workspace: later, merging });
        later.git('merge', '-q', merges[0].commit);
        onward = await offer('c2', later);
      }
      const head = await land({ ...onward, target });
      await land(change('deliver', { kind: 'work', head, branch: target }, { from: target }));
      expect(files()).toEqual(['a.txt', 'app.txt']);
      expect(history()).not.toContain(dropped);
    },
  );

  it('it is not merged in for a target that has yet to be made from the branch', async () => {
    const { owner, cut, ask, repo, dropped } = await begin();
    rewrites.drops(owner);
    const workspace = await cut('later', { target: 'login' });
    const merging = [{ name: 'the target branch', revision: dropped, on: ['login'] }];
    expect((await ask.ReadRules({ repo, workspace, merging })).merges).toEqual([]);
  });

  it("a workspace's own landing that was taken off again stays out of its next", async () => {
    const { owner, agent, ask, repo, offer, land, files } = await begin();
    const first = await offer();
    await land(first);
    rewrites.drops(owner);
    await ask.ReadRules({ repo, workspace: agent, merging: [], landed: [first.content.head] });
    agent.commit({ 'b.txt': 'b\n' });
    await land(await offer('c2'));
    expect(files()).toEqual(['app.txt', 'b.txt', 'password.txt', 'wanted.txt']);
  });

  it("tidying takes the task's branch and its record", async () => {
    const { owner, agent, offer, land, run, repo } = await begin();
    rewrites.drops(owner);
    await land(await offer());
    const input = { repo, workspace: 'task', branches: [agent.branch], target: 'main' };
    expect(await run('TidyBranches', input)).toEqual({ deleted: [agent.branch] });
    expect(owner.git('for-each-ref', 'refs/bloom/seen')).toBe('');
  });
});
