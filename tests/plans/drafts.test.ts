import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bloomHome, repoAt } from '@bloom/testing';
import { expect, it } from 'vitest';

it('drafts from a PRD to tasks that run, with the fake model, and overwrites nothing of a person', async () => {
  const bloom = bloomHome({ env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' } });
  await bloom.ok(['init']);
  await bloom.ok(['repo', 'create', 'api']);
  repoAt(bloom.cwd).write({ 'template/research/about.md': 'All about {{name}}' });
  await bloom.ok(['create', 'shop']);
  const cwd = join(bloom.cwd, 'shop');
  const { read, write } = repoAt(cwd);
  const run = (...args) => bloom.run(args, { cwd });
  const json = (...args) => bloom.json(args, { cwd });
  expect(read('research/about.md')).toBe('All about shop');
  expect((await run('create', 'shop')).stderr).toContain('exists already');
  expect((await run('create', '../out')).exitCode).toBe(2);
  expect(await run('plan')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('says nothing yet'),
  });

  write({ 'designs/home.png': 'PNG\0' });
  const refined = await bloom.ok(['refine'], { cwd, input: 'Sell socks\n' });
  expect(refined.stderr).toContain('designs/home.png is left out');
  expect(read('PRD.md')).toContain('Sell socks');

  expect(await json('plan', '--dry-run')).toMatchObject({ outcome: 'shown' });
  expect(await json('plan', '-m', 'Be quick')).toMatchObject({ outcome: 'written' });
  expect(await json('plan')).toMatchObject({ outcome: 'written' });
  const mine = `${read('plan.md')}\nNever on a Friday.\n`;
  write({ 'plan.md': mine });
  expect(await json('refine', 'plan', '-m', 'Add a step')).toMatchObject({ outcome: 'written' });
  const refused = await run('plan');
  expect(refused).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('-Never on a Friday.'),
  });
  expect(read('plan.md')).toContain('Never on a Friday.');
  expect(existsSync(join(cwd, 'plan.proposed.md'))).toBe(true);
  await json('plan', '--yes');
  expect(read('plan.md')).toBe(read('plan.proposed.md'));

  expect(await json('generate')).toMatchObject({ outcome: 'written' });
  expect(await json('validate')).toMatchObject({ valid: true, tasks: 5, problems: [] });
  expect(await json('run')).toMatchObject({
    status: 'done',
    simulated: ['fake model', 'simulated engineer'],
  });
  const finished = read('tasks.yaml');
  await json('generate');
  expect(read('tasks.yaml')).toBe(finished);
});

it('says how to get a model where there is none, and leaves no project behind', async () => {
  const bloom = bloomHome();
  expect(await bloom.run(['refine', '-m', 'A shop'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('set ANTHROPIC_API_KEY'),
  });
  expect(await bloom.json(['projects'])).toEqual([]);
});
