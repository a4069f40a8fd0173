import { describe, expect, it } from 'vitest';
import { makeProject } from '../../fixtures/worker.ts';

const text = (name) => `export const ${name} = computeSomethingLong('${name}');\n`;

function project() {
  const made = makeProject();
  made.repo.mergeStyle = 'squash';
  /** Commits in a workspace, hands that in, and gives the change that offers it. */
  async function worked(agent, id, files, more = {}) {
    const head = agent.commit(files);
    const imported = await made.handIn(agent, more);
    return { ...made.change(id, { kind: 'work', head }, { task: id, ...more }), imported };
  }
  const files = (branch = 'main') => made.owner.git('ls-tree', '--name-only', branch).split('\n');
  return { ...made, worked, files };
}

describe('a squash', () => {
  it('is one commit that credits its agent, lands once, and lets its branch go', async () => {
    const { owner, repo, run, cut, worked, land, build } = project();
    const agent = await cut();
    agent.commit({ 'a.txt': 'draft\n' });
    const change = await worked(agent, 'c1', { 'a.txt': 'one\n' }, { agent: 'codex' });
    const tidy = { repo, workspace: 'task', branches: ['bloom/task'], target: 'main' };
    await build(change);
    expect(await run('TidyBranches', tidy)).toEqual({ deleted: [] });

    const commit = await land(change);
    expect(owner.git('log', '--format=%s')).toBe('Land c1\nStart the project');
    expect(owner.git('log', '-1', '--format=%(trailers:key=Co-authored-by,valueonly)')).toBe(
      'Bloom (codex) <bloom@localhost>',
    );
    owner.commit({ 'a.txt': 'edited since\n' });
    expect((await build(change)).entries).toMatchObject([
      { outcome: 'landed', change: 'c1', commit },
    ]);
    expect(await run('TidyBranches', tidy)).toEqual({ deleted: ['bloom/task'] });
  });

  it('keeps a branch that has gone on since, and a ref for no candidate that was dropped', async () => {
    const { owner, repo, run, cut, worked, work, land, build } = project();
    await build(work('x', { x: 'x' }), work('y', { y: 'y' }));
    expect(owner.git('for-each-ref', 'refs/bloom/squashed')).not.toBe('');
    const agent = await cut();
    await land(await worked(agent, 'c1', { 'a.txt': 'one\n' }));
    expect(owner.git('for-each-ref', 'refs/bloom/squashed')).toBe('');

    await worked(agent, 'c2', { 'a.txt': 'two\n' });
    const tidy = { repo, workspace: 'task', branches: ['bloom/task'], target: 'main' };
    expect(await run('TidyBranches', tidy)).toEqual({ deleted: [] });
  });

  it('is not taken from a trailer alone', async () => {
    const { owner, work, build } = project();
    const change = work('c1', { 'a.txt': 'one\n' });
    const trailers = `Bloom-Change: c1\nBloom-Squashed: ${change.content.head}`;
    owner.commit({ 'b.txt': 'other\n' }, `Pretend\n\n${trailers}`);
    expect((await build(change)).entries).toMatchObject([{ outcome: 'built' }]);
  });

  it('lets a workspace go on: no conflict with itself, and nothing removed comes back', async () => {
    const { owner, cut, worked, land, files } = project();
    const agent = await cut();
    await land(await worked(agent, 'c1', { edited: 'one\n', mine: 'm\n', theirs: 't\n' }));
    owner.commit({ theirs: null });

    const second = await worked(agent, 'c2', { edited: 'two\n', mine: null });
    expect(second.imported.files).toEqual(['edited', 'mine']);
    await land(second);
    expect(files()).toEqual(['README.md', 'edited']);
    expect(owner.read('edited')).toBe('two\n');
  });

  it('is reverted, and stays so when its workspace goes on', async () => {
    const { cut, worked, land, change, files } = project();
    const agent = await cut();
    const commit = await land(await worked(agent, 'c1', { a: 'one\n' }));
    await land(change('undo', { kind: 'revert', commit }));
    expect(files()).toEqual(['README.md']);
    await land(await worked(agent, 'c2', { b: 'two\n' }));
    expect(files()).toEqual(['README.md', 'b']);
  });

  it('takes a named branch on in one batch, and blame still finds each task', async () => {
    const { owner, repo, ask, cut, worked, land, change } = project();
    const toFeature = { target: 'feature' };
    const first = await worked(await cut('a', toFeature), 'a', { f: text('a') }, toFeature);
    const one = await land(first);
    const both = { f: text('a') + text('b') };
    const second = await worked(await cut('b', toFeature), 'b', both, toFeature);
    const two = await land(second);

    const onward = (id, head) => change(id, { kind: 'work', head }, { from: 'feature' });
    const last = await land(onward('a2', one), onward('b2', two));
    expect(owner.read('f')).toBe(both.f);
    expect(owner.git('rev-list', '--count', 'main')).toBe('3');
    const { ranges } = await ask.Blame({ repo, path: 'f' });
    expect(ranges.map(({ wrote, through, landed }) => [wrote, ...through, landed])).toEqual([
      [first.content.head, one, owner.git('rev-parse', `${last}^`)],
      [second.content.head, two, last],
    ]);
  });

  it("is not mistaken for an earlier revision of Bloom's document", async () => {
    const { work, land, build, change } = project();
    await land(work('c1', { 'PRD.md': 'An agent wrote this.\n' }, { task: 'a' }));
    const document = { kind: 'document', path: 'PRD.md', otherPath: 'docs/prd.md', text: 'Ours\n' };
    expect((await build(change('c2', document))).entries).toMatchObject([{ path: 'docs/prd.md' }]);
  });
});

describe('work that hooks passed as a whole', () => {
  const judged = { task: 'a', passedHooks: true, message: 'SHOP-1 add it\n\nRefs: 7' };

  it('is squashed, with the message that they passed', async () => {
    const { owner, work, land } = makeProject();
    await land(work('c1', { a: 'one\n' }, judged));
    expect(owner.git('log', '--format=%s')).toBe('SHOP-1 add it\nStart the project');
    expect(owner.git('log', '-1', '--format=%(trailers:key=Refs,valueonly)')).toBe('7');
  });

  it('is squashed and then merged, where merges are asked for', async () => {
    const { owner, repo, work, land, build } = makeProject();
    repo.mergeStyle = 'merge';
    const change = work('c1', { a: 'one\n' }, judged);
    const commit = await land(change);
    expect(owner.git('log', '--topo-order', '--format=%s')).toBe(
      'Merge task a into main\nSHOP-1 add it\nStart the project',
    );
    expect((await build(change)).entries).toMatchObject([
      { outcome: 'landed', change: 'c1', commit },
    ]);
  });
});
