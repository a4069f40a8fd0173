import { expect, it } from 'vitest';
import { startRunner } from '../fixtures/runner.ts';

it("keeps out what the owner ignores, whatever becomes of the workspace's copy", async () => {
  const { owner, cut } = await startRunner({ env: { XDG_CONFIG_HOME: '' } });
  owner.write({ '.config/git/ignore': '*.log\n' });
  const workspace = await cut();
  const own = await workspace.turn('touch a a.log; git add -A; git commit -qm own');
  expect(await workspace.handIn(own)).toEqual(['a']);

  owner.write({ '.config/git/ignore': '*.log\n*.tmp\n' });
  const wiped = await workspace.turn('echo mine > .git/info/exclude; touch b b.tmp mine');
  expect(await workspace.handIn(wiped)).toEqual(['a', 'b']);
  const rebuilt = await workspace.turn('rm -rf .git mine; touch c');
  expect(await workspace.handIn(rebuilt)).toEqual(['a', 'b', 'c']);
});

async function squashing() {
  const runner = await startRunner();
  const repo = { ...runner.repo, mergeStyle: 'squash' };
  async function land(head, target = 'main') {
    const about = { project: 'abc123', subject: 'Land', body: '', requirements: [], checks: null };
    const content = { kind: 'work', head };
    const changes = [{ id: head, repo, target, base: 'main', content, ...about }];
    const { base, entries } = await runner.job('BuildCandidate', { changes });
    await runner.job('AdvanceBranch', { repo, target, from: base, to: entries[0].commit });
    return entries[0].commit;
  }
  const workspace = await runner.cut();
  const first = await workspace.turn('echo two > app.txt; touch mine theirs');
  await workspace.handIn(first);
  return { ...runner, land, workspace, head: first.work.head };
}

it('merges in a target that holds a squash of its own work, as if that were a merge', async () => {
  const { checkout, workspace, land, head } = await squashing();
  await land(head);
  checkout.commit({ theirs: null });
  await workspace.handIn(await workspace.turn('echo three > app.txt; rm mine'));

  const mergeIn = [{ name: 'the target branch', revision: 'main' }];
  const result = await workspace.turn('true', { mergeIn });
  expect(result).toMatchObject({ outcome: 'finished', work: { changed: true } });
  expect([workspace.git('ls-files'), workspace.read('app.txt')]).toEqual(['app.txt', 'three\n']);
});

it('does not merge a dependency again that reached its target by a squash', async () => {
  const { checkout, cut, land, head } = await squashing();
  const onFeature = await land(head, 'feature');
  await land(onFeature);
  checkout.commit({ theirs: null, 'app.txt': 'edited since\n' });

  const dependent = await cut('next');
  const result = await dependent.turn('touch next', {
    mergeIn: [{ name: 'export', revision: onFeature }],
  });
  expect(result.outcome).toBe('finished');
  expect(await dependent.handIn(result)).toEqual(['next']);
});
