import { describe, expect, it } from 'vitest';
import { makeProject } from '../../fixtures/worker.ts';
import { connectedProject } from '../../github/fixtures/connected.ts';

describe('a revert of several landings', () => {
  async function givenLandings() {
    const project = makeProject();
    const { owner, work, change, land } = project;
    const prd = await land(change('prd', { kind: 'document', path: 'PRD.md', text: '# Cups\n' }));
    const first = await land(work('first', { 'cups.txt': 'one\n' }));
    owner.commit({ 'trays.txt': 'wooden\n' });
    const second = await land(work('second', { 'cups.txt': 'two\n', 'README.md': 'Cups\n' }));
    const earlier = [{ commit: first }, { commit: prd }];
    return { ...project, revert: change('undo', { kind: 'revert', commit: second, earlier }) };
  }

  it("is one commit that keeps other people's work", async () => {
    const { owner, revert, land } = await givenLandings();
    const tip = owner.git('rev-parse', 'main');
    await land(revert);
    expect(owner.git('rev-parse', 'main^@')).toBe(tip);
    expect(owner.git('ls-tree', '--name-only', 'main')).toBe('README.md\ntrays.txt');
    expect(owner.read('README.md')).toBe('Shop\n');
  });

  it('conflicts as a whole where the oldest does', async () => {
    const { owner, revert, build } = await givenLandings();
    owner.commit({ 'PRD.md': '# Mugs\n' });
    expect((await build(revert)).entries).toMatchObject([
      { outcome: 'conflict', files: ['PRD.md'] },
    ]);
  });
});

it.each(['rebase', 'squash', 'merge'])(
  'reverts all of a pull request that GitHub merged by %s, and nothing else',
  async (method) => {
    const { ada, owner, remote, change, build } = await connectedProject();
    ada.push('cups', { 'cups.txt': 'one\n' }, { message: 'Add cups' });
    ada.push('cups', { 'app.txt': 'mended\n' }, { message: 'Mend the app' });
    const head = ada.push('cups', { 'saucers.txt': 'one\n' }, { message: 'Add saucers' });
    const pull = ada.openPullRequest({ head: 'cups' });
    // Someone else has made one of its changes first, so that one is theirs.
    const before = ada.push('main', { 'app.txt': 'mended\n', 'trays.txt': 'wooden\n' });
    const commit = ada.merge(pull, method);
    expect(remote.git('rev-parse', `${commit}^`).trim() === before).toBe(method !== 'rebase');
    await build(change('cups', { kind: 'work', head }, { pull }));

    const [entry] = (await build(change('undo', { kind: 'revert', commit, head }))).entries;
    expect(owner.git('diff', '--name-status', before, entry.commit)).toBe('');
  },
);
