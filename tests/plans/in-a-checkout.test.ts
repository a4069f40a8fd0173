import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, repoAt, scratchFolder, sharedBloom } from '@bloom/testing';
import { beforeAll, expect, it } from 'vitest';
import { filesOn } from './fixtures/root.ts';

const bloom = sharedBloom();

const task = (id, more = '') => `  - { id: ${id}, title: Write ${id}${more} }\n`;
const TASKS = `tasks:\n${task('a')}`;
const script = 'echo agent > notes.md; echo x > "$BLOOM_TASK_ID.txt"';

beforeAll(() => {
  const agents = { sh: { command: ['sh', '-c', script] } };
  const config = { review: 'none', default_agent: 'sh', agents };
  repoAt(bloom.home).write({ 'config.yaml': JSON.stringify(config) });
});

it("lands the tasks of a plan in a worktree's subfolder, and leaves the owner's files alone", async () => {
  const repo = makeRepo({ 'plans/tasks.yaml': TASKS });
  const worktree = join(scratchFolder(), 'mine');
  repo.git('worktree', 'add', '-q', worktree);
  const folder = repoAt(join(worktree, 'plans'));
  folder.write({ 'notes.md': 'mine\n' });

  const { stderr } = await bloom.ok(['run'], { cwd: folder.path });
  expect(stderr).toMatch(/This run will move.*\n +main in /);
  expect(filesOn(repo, 'main')).toEqual(['a.txt']);
  expect(folder.read('notes.md')).toBe('mine\n');
  expect(folder.read('tasks.yaml')).toContain('status: done');
});

it('keeps a copy of what is not committed in a root, before agents write there', async () => {
  const root = makeRepo({ 'bloom.config.yaml': 'repos: []', 'notes.md': 'old\n', 'gone.md': 'x' });
  root.write({ 'tasks.yaml': TASKS, 'notes.md': 'mine\n', 'a.txt': 'new\n', 'gone.md': null });

  const { stderr } = await bloom.ok(['run'], { cwd: root.path });
  expect(root.read('notes.md')).toBe('agent\n');
  expect(stderr).toContain('this is not committed: a.txt, gone.md, notes.md.');
  root.git('restore', '--source', /refs\/bloom\/\S+/.exec(stderr)[0], 'notes.md', 'a.txt');
  expect([root.read('notes.md'), root.read('a.txt')]).toEqual(['mine\n', 'new\n']);
  expect(root.git('diff', '--cached', '--name-only')).toBe('');
});

it('stops tasks that were stored with no repo at a checkout, until a run moves them', async () => {
  const folder = repoAt(scratchFolder());
  const how = { cwd: folder.path };
  const later = task('b', ', status: blocked') + task('c', ', depends_on: b');
  folder.write({ 'tasks.yaml': TASKS + later });
  expect((await bloom.run(['run'], how)).stdout).toContain('1 of 3 tasks done');
  folder.git('init', '-q', '-b', 'main');
  folder.commit({ 'notes.md': 'mine\n' });

  await bloom.ok(['reset', 'b'], how);
  const asked = async () =>
    JSON.stringify(await bloom.json(['questions', '-f', 'tasks.yaml'], how));
  await expect.poll(asked).toContain('`bloom run` in that folder');
  expect((await bloom.run(['run'], how)).stderr).toContain('`bloom run --yes`');
  expect([folder.read('notes.md'), existsSync(join(folder.path, 'b.txt'))]).toEqual([
    'mine\n',
    false,
  ]);

  await bloom.ok(['run', '--yes'], how);
  expect(folder.git('log', '--format=', '--name-only', '--', 'b.txt', 'c.txt')).toMatch(
    /c.txt\s+b.txt/,
  );
  expect(await asked()).toBe('[]');
});
