import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';

const tidy = ({ run, repo }, branches, target = 'main') =>
  run('TidyBranches', { repo, workspace: 'task', branches, target });

it('keeps work that waits to merge, and leaves no trace of work that has', async () => {
  const project = makeProject();
  const { owner, cut, handIn, land, change } = project;
  const refs = () => owner.git('for-each-ref', '--format=%(refname)');
  const agent = await cut();
  const head = agent.commit({ 'a.txt': 'a' });
  await handIn(agent);
  const before = refs();
  expect(await tidy(project, [agent.branch])).toEqual({ deleted: [] });
  expect(refs()).toBe(before);

  await land(change('a', { kind: 'work', head }));
  rmSync(agent.path, { recursive: true });
  expect(await tidy(project, [agent.branch])).toEqual({ deleted: [agent.branch] });
  expect(refs()).toBe('refs/heads/main');
});

it('keeps a merged branch that has a later commit, is checked out, or is the default', async () => {
  const project = makeProject();
  const { owner, work, land } = project;
  await land(work('later', { 'a.txt': 'a' }), work('open', { 'b.txt': 'b' }));
  owner.git('worktree', 'add', join(scratchFolder(), 'open'), 'bloom/open');
  owner.git('branch', 'release');
  owner.git('switch', 'bloom/later');
  owner.commit({ 'more.txt': 'by hand' });
  owner.git('switch', '--detach');

  const branches = ['bloom/later', 'bloom/open', 'main', 'release'];
  expect(await tidy(project, branches, 'release')).toEqual({ deleted: [] });
  expect(owner.git('rev-parse', '--symbolic', '--branches').split('\n')).toEqual(branches);
});
