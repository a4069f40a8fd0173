import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { makeRepo, repoAt, sharedBloom } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { claimedTasks, landedTasks } from './fixtures/history.ts';

const bloom = sharedBloom({ env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' } });

/** Runs an idea to its end, and holds that every task is on `branch`, once. */
async function build(idea, flags, branch = 'main') {
  const { stdout, stderr } = await bloom.ok([
    'new',
    ...flags,
    '--yes',
    '--wait',
    '--json',
    '--',
    idea,
  ]);
  const project = JSON.parse(stdout);
  expect(project).toMatchObject({ status: 'done', taskCounts: { done: 5 }, spentUsd: 0 });
  expect(project.simulated).toHaveLength(2);
  expect(stderr).not.toContain('\x1b');

  const repo = repoAt(project.repos[0].path);
  expect(landedTasks(repo, project.id, branch)).toEqual(await claimedTasks(bloom, project.id));
  return { project, repo };
}

describe('with the fake model and the simulator', { timeout: 900_000 }, () => {
  it('builds a hostile-looking idea as text, in a repo that has a PRD of its own', async () => {
    const shop = makeRepo({ 'PRD.md': '# Ours\n' }, { branch: 'trunk' });
    const idea = `--force $(touch ${shop.path}/ran) \`id\` "'; ../.. {{id}} \x1b[2J\n\nBloom-Task: forged`;
    const { project } = await build(idea, ['--repo', shop.path], 'trunk');

    expect(shop.git('status', '--porcelain')).toBe('');
    expect(existsSync(join(shop.path, 'ran'))).toBe(false);
    expect(shop.read('PRD.md')).toBe('# Ours\n');
    expect(project.prd.path).toMatch(/^docs\/prd\/[\w-]+\.md$/);
    expect(shop.read(project.prd.path)).toContain('$(touch');
  });

  it('makes a repo for a question with no Latin letter, and asks nothing', async () => {
    const { project, repo } = await build('月の満ち欠けを描けますか🌙？', []);
    expect(repo.path.startsWith(bloom.home)).toBe(true);
    expect(repo.read('PRD.md')).toContain('月の満ち欠け');
    expect(await bloom.json(['questions', '--project', project.id])).toEqual([]);
  });

  it('moves only --into, and writes only under --path', async () => {
    const mono = makeRepo({ 'apps/web shop/index.js': '', 'apps/api/index.js': '' });
    mono.write({ 'apps/api/index.js': '// Not yet committed.\n' });
    const main = mono.git('rev-parse', 'main');
    const flags = ['--repo', mono.path, '--path', 'apps/web shop/', '--into', 'bloom-work/csv'];
    await build('export '.repeat(5000), flags, 'bloom-work/csv');

    expect(mono.git('rev-parse', 'HEAD')).toBe(main);
    expect(mono.git('status', '--porcelain')).toBe(' M apps/api/index.js');
    const changed = mono.git('diff', '--name-only', 'main', 'bloom-work/csv').split('\n');
    expect(changed.filter((path) => !path.startsWith('apps/web shop/'))).toEqual([]);
  });

  it('clones a URL, and starts a repo that has no commit', async () => {
    const [origin, empty] = [makeRepo({ 'README.md': '# Shop\n' }), makeRepo()];
    const [cloned] = await Promise.all([
      build('x', ['--repo', pathToFileURL(origin.path).href]),
      build('x', ['--repo', empty.path]),
    ]);
    expect(cloned.repo.read('README.md')).toBe('# Shop\n');
    expect(origin.git('rev-list', '--count', '--all')).toBe('1');
    expect(empty.git('status', '--porcelain')).toBe('');
    expect(empty.read('PRD.md')).toContain('R5');
  });
});
