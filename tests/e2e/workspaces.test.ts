import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, repoAt, sharedBloom } from '@bloom/testing';
import { describe, expect, it } from 'vitest';

const bloom = sharedBloom({ env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' } });
const workspace = (...args) => bloom.json(['workspace', ...args]);
const failing = (...args) => bloom.run(['workspace', ...args]);

describe('a workspace, from the terminal', { timeout: 600_000 }, () => {
  it('is started, talked to, merged, archived and restored', async () => {
    const shop = makeRepo({ 'README.md': '# Shop\n' });
    const started = await workspace('start', shop.path, 'Add tax', '--name', 'cart', '--wait');
    expect(started).toMatchObject({ status: 'ready', target: 'main', startedBy: 'hand' });

    await workspace('rename', 'cart', 'Tax');
    const { stderr } = await bloom.ok(['workspace', 'say', 'tax', 'Round to whole cents']);
    expect(stderr).toContain('Simulated: wrote');
    repoAt(started.path).write({ 'by hand.txt': 'Typed by a person.\n' });
    const { patch } = await workspace('diff', 'tax');
    expect(patch).toContain('Prompt 2: Round to whole cents');
    expect(patch).toContain('+Typed by a person.');

    const kept = await failing('archive', 'tax');
    expect(kept.exitCode).toBe(1);
    expect(kept.stdout).toMatch(/does not track:\s+by hand.txt/);

    repoAt(started.path).write({ 'late.txt': 'After the diff.\n' });
    const asking = await failing('merge', 'tax', '--wait');
    expect(asking.exitCode).toBe(3);
    expect(asking.stdout).toMatch(/changed since you reviewed it[^]*\+After the diff\./);
    expect(asking.stdout).not.toContain('Typed by a person');
    expect(shop.git('log', '--format=%s', 'main')).toBe('Start the project');

    await workspace('diff', 'tax');
    const merged = await workspace('merge', 'tax', '--wait');
    expect(shop.git('rev-parse', 'main')).toBe(merged.commit);
    expect(shop.git('log', '-1', '--format=%B')).toContain('Bloom-Task: merge-tax');
    expect(shop.read('by hand.txt')).toBe('Typed by a person.\n');

    expect(await workspace('archive', 'tax')).toMatchObject({ archived: true, atStake: [] });
    expect(existsSync(started.path)).toBe(false);
    const restored = await workspace('restore', 'tax');
    expect(existsSync(join(restored.path, 'by hand.txt'))).toBe(true);

    await workspace('archive', 'tax', '--delete-branch');
    await expect.poll(() => shop.git('branch', '--list', started.branch)).toBe('');
    const gone = await failing('restore', 'tax');
    expect(gone.exitCode).toBe(1);
    expect(gone.stderr).toContain(started.branch);
  });

  it('holds work that waits for a sign-off, to run, and the project has a diff once that lands', async () => {
    await bloom.ok(['up', '--detach']);
    const shop = makeRepo({ 'README.md': '# Shop\n' });
    const { id } = await bloom.api('/api/projects', {
      message: 'Correct the greeting',
      quick: true,
      repos: [{ name: 'greeting', path: shop.path, setup: 'touch set-up', verify: 'true' }],
      settings: { merge: 'manual' },
    });
    shop.write({ '.git/info/exclude': 'set-up\n' });
    const asked = async () => (await bloom.api(`/api/projects/${id}/questions`)).items[0];
    await expect.poll(async () => (await asked())?.purpose, { timeout: 200_000 }).toBe('sign_off');
    expect((await asked()).text).toContain(`bloom try fix -p ${id}`);

    const trial = await bloom.json(['try', '-p', id]);
    expect(repoAt(trial.path).git('rev-parse', 'HEAD')).toBe(trial.tries.head);
    expect(existsSync(join(trial.path, 'set-up'))).toBe(true);
    expect(existsSync(join(trial.path, 'simulated'))).toBe(true);
    expect(existsSync(join(shop.path, 'simulated'))).toBe(false);
    expect((await bloom.ok(['try', 'fix', '-p', id])).stdout).toContain(trial.path);
    expect((await failing('merge', trial.id)).stderr).toContain('only for trying');

    await bloom.api(`/api/projects/${id}/questions/${(await asked()).id}/answer`, { text: 'yes' });
    const diff = async (...args) => (await bloom.ok(['diff', id, ...args])).stdout;
    await expect.poll(diff).toMatch(/^diff --git a\/simulated\//);
    expect(await diff('--stat')).toMatch(/1 file changed, \+\d+ -0/);
  });

  it('waits for a permission, and is named before its project is deleted', async () => {
    const shop = makeRepo({ 'README.md': '# Shop\n' });
    const flags = ['--name', 'careful', '--mode', 'ask', '--wait', '--json'];
    const asking = await failing('start', shop.path, 'Add tax', ...flags);
    expect(asking.exitCode).toBe(3);
    const { project, path } = JSON.parse(asking.stdout);

    const [question] = await bloom.json(['questions', '--project', project]);
    await bloom.ok(['answer', question.id, 'allow']);
    await expect.poll(async () => (await workspace('diff', 'careful')).patch).toContain('Add tax');

    const second = await workspace('start', shop.path);
    expect(second.project).toBe(project);
    const { stderr } = await bloom.run(['delete', project]);
    expect(stderr).toContain(path);
    expect(stderr).toContain(second.path);
  });
});
