import { bloomHome, makeRepo } from '@bloom/testing';
import { expect, it } from 'vitest';

it('builds on while a design waits, and then from the study that the owner chose', async () => {
  const bloom = bloomHome({
    env: {
      BLOOM_LLM_PROVIDER: 'fake',
      BLOOM_ENGINEER: 'simulator',
      BLOOM_CLIENT_APPROVAL_KINDS: 'Design, ux',
      // With no token, so it fails, and nothing may wait for it.
      BLOOM_DESIGN_SURFACES: 'ux_preview',
    },
  });
  const shop = makeRepo({ 'README.md': '# Shop\n' });
  const show = (task) => bloom.json(['show', task, '--project', 'shop']);
  const idea = ['new', 'design a checkout', '--name', 'shop', '--repo', shop.path];

  const started = await bloom.run([...idea, '--yes', '--wait']);
  expect(started.exitCode, started.stderr).toBe(3);
  const tasks = await bloom.json(['list', '--project', 'shop']);
  expect(Object.fromEntries(tasks.map(({ id, status, stage }) => [id, stage ?? status]))).toEqual({
    design: 'awaiting_client',
    groundwork: 'done',
    'bad-input': 'done',
    tests: 'done',
    'main-case': 'todo',
    docs: 'todo',
  });

  const [first] = await bloom.json(['questions', '--project', 'shop']);
  await bloom.ok(['answer', first.id, 'no: use larger type']);
  expect((await bloom.run(['status', 'shop', '--wait'])).exitCode).toBe(3);
  const [second] = await bloom.json(['questions', '--project', 'shop']);
  expect(second.document).toContain('use larger type');

  await bloom.ok(['say', 'shop', 'B']);
  await expect.poll(async () => (await show('main-case')).status, { interval: 500 }).toBe('done');
  expect(await show('design')).toMatchObject({ status: 'done', design: { chosen: 'B' } });
  const { commit } = await show('main-case');
  expect(shop.git('diff', `${commit}^`, commit)).toContain('From design: Study B: List and detail');
}, 600_000);
