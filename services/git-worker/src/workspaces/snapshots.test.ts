import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';

/** Imports the files as a turn's end in a person's workspace hands them over. */
async function save({ bundle, handIn }, workspace) {
  const branchHead = workspace.git('rev-parse', workspace.branch);
  const parents = [...new Set([workspace.git('rev-parse', 'HEAD'), branchHead])];
  const message = `Saved\n\nBloom-Head: ${workspace.git('symbolic-ref', 'HEAD')}`;
  workspace.git('add', '--all');
  const tree = workspace.git('write-tree');
  const args = parents.flatMap((parent) => ['-p', parent]);
  const commit = workspace.git('commit-tree', ...args, '-m', message, tree);
  workspace.git('checkout', '--quiet', '--detach', commit);
  await handIn(workspace, { work: { ...bundle(workspace), branchHead } });
  rmSync(workspace.path, { recursive: true });
  return commit;
}

describe("the snapshot of a person's workspace", () => {
  it('stays off the branch, and is restored as uncommitted edits on the branch they were on', async () => {
    const project = makeProject({ 'a.txt': 'a\n', 'gone.txt': '' });
    const workspace = await project.cut();
    const own = workspace.commit({ 'b.txt': 'b\n' });
    workspace.git('switch', '--quiet', '--create', 'experiment', 'main');
    const spike = workspace.commit({ 'spike.txt': 'x\n' });
    workspace.write({ 'a.txt': 'half\n', 'new.txt': 'new\n' });
    workspace.git('rm', '--quiet', 'gone.txt');
    await save(project, workspace);
    expect(project.owner.git('rev-parse', 'bloom/task')).toBe(own);

    const restored = await project.cut('task', { restoring: true });
    expect(restored.git('branch', '--show-current')).toBe('experiment');
    expect(restored.git('rev-parse', 'HEAD', 'bloom/task')).toBe(`${spike}\n${own}`);
    expect(restored.git('diff', '--name-status', 'main')).toBe(
      'M\ta.txt\nD\tgone.txt\nA\tspike.txt',
    );
    expect(restored.git('diff', '--cached')).toBe('');
    expect(restored.read('new.txt')).toBe('new\n');
  });

  it('is kept, and named, where the branch has moved since', async () => {
    const project = makeProject();
    const workspace = await project.cut();
    workspace.write({ 'new.txt': 'new\n' });
    const snapshot = await save(project, workspace);
    project.owner.git('branch', '--force', 'bloom/task', project.owner.commit({ 'b.txt': '' }));

    expect((await project.cut()).git('status', '--porcelain')).toBe('');
    expect(project.owner.git('for-each-ref', '--format=%(objectname)', 'refs/bloom/kept')).toBe(
      snapshot,
    );
    expect(JSON.stringify(project.reports)).toContain('refs/bloom/kept/bloom-task/');
  });

  it('keeps a merged branch from being tidied, unless it was given up', async () => {
    const project = makeProject();
    const workspace = await project.cut();
    workspace.write({ 'new.txt': 'new\n' });
    await save(project, workspace);
    const order = { ...project.route, workspace: 'task', branches: ['bloom/task'] };
    expect(await project.run('TidyBranches', order)).toEqual({ deleted: [] });
    expect(
      (await project.run('TidyBranches', { ...order, withSnapshot: true })).deleted,
    ).toHaveLength(1);
    expect(project.owner.git('for-each-ref', 'refs/bloom')).toBe('');
  });
});
