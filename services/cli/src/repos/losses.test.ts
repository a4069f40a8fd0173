import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { givenRoot } from './fixtures/root.ts';

it('names all that a worktree alone holds, and destroys it only when forced', async () => {
  const { clone, at, repo, refusal } = givenRoot();
  await clone();
  const worktree = at('stable');
  worktree.git('checkout', '--detach');
  worktree.commit({ 'hidden.txt': 'old' });
  worktree.git('update-index', '--assume-unchanged', 'hidden.txt');
  worktree.git('config', 'status.showUntrackedFiles', 'no');
  worktree.write({ 'a.txt': 'edit', 'new.txt': '', '.env': 'KEY=1', 'hidden.txt': 'new' });

  const said = await refusal('worktree', 'remove', 'shop', 'stable');

  for (const loss of [
    'uncommitted changes: a.txt',
    'untracked files: new.txt',
    'ignored files: .env',
    'not to see: hidden.txt',
    '1 commit on no branch',
  ]) {
    expect(said).toContain(loss);
  }
  expect(worktree.read('.env')).toBe('KEY=1');
  expect((await repo('worktree', 'remove', 'shop', 'stable', '--force')).destroyed).toHaveLength(5);
  expect(existsSync(worktree.path)).toBe(false);
});

it('names all that a clone alone holds, and destroys it only when forced', async () => {
  const { home, clone, at, repo, refusal } = givenRoot();
  await clone();
  const [outside, workspace] = [join(scratchFolder(), 'out'), join(home, 'workspaces', 'w1')];
  at('stable').commit({ 'b.txt': 'b' });
  at('stable').write({ 'a.txt': 'stashed' });
  at('stable').git('stash');
  at('stable').git('worktree', 'add', '--detach', outside);
  at('stable').git('clone', '--shared', at('shop.git').path, workspace);
  at('.').write({ 'notes.md': 'mine' });

  const said = await refusal('remove', 'shop');

  for (const loss of [
    'stable (1 commit)',
    'stash (',
    'other files: notes.md',
    outside,
    workspace,
  ]) {
    expect(said).toContain(loss);
  }
  expect(await repo('list')).toMatchObject([{ defaultBranch: 'stable' }]);
  await repo('remove', 'shop', '--force');
  expect(existsSync(at('.').path)).toBe(false);
  expect(await repo('list')).toEqual([]);
});

it("names commits that only one of Bloom's own refs holds", async () => {
  const { clone, at, refusal } = givenRoot();
  await clone();
  const kinds = ['kept', 'imported', 'saved', 'uncommitted'];
  for (const kind of kinds) {
    at('stable').commit({ [`${kind}.txt`]: kind });
    at('stable').git('update-ref', `refs/bloom/${kind}/work`, 'HEAD');
    at('stable').git('reset', '--hard', 'HEAD^');
  }

  const said = await refusal('remove', 'shop');

  for (const kind of kinds) expect(said).toContain(`bloom/${kind}/work (1 commit)`);
});

it('removes a clone unforced when the remote holds everything, even if it has moved on', async () => {
  const { upstream, clone, repo } = givenRoot();
  upstream.git('tag', '--annotate', '-m', 'One', 'v1');
  await clone();
  upstream.commit({ 'b.txt': 'b' });

  expect(await repo('remove', 'shop')).toMatchObject({ destroyed: [] });
});

it('does not count on a remote that has lost a branch, or has gone', async () => {
  const { upstream, clone, refusal } = givenRoot();
  upstream.git('switch', '--create', 'idea');
  upstream.commit({ 'idea.txt': 'idea' });
  upstream.git('switch', 'stable');
  await clone();

  upstream.git('branch', '-D', 'idea');
  expect(await refusal('remove', 'shop')).toContain('origin/idea (1 commit)');
  rmSync(upstream.path, { recursive: true });
  expect(await refusal('remove', 'shop')).toMatch(/cannot be reached[^]*stable \(1 commit\)/);
});
