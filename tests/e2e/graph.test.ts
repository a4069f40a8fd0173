import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bloomHome, makeRepo } from '@bloom/testing';
import { expect, it } from 'vitest';
import { landedTasks } from './fixtures/history.ts';

const bundled = new URL(
  '../../libs/domain/src/processes/lifecycle/lifecycle.json',
  import.meta.url,
);
const SIGN_OFF = 'Is this fit to announce?';

it('follows a graph that drops the approval of the PRD, and adds one before the report', async () => {
  const graph = JSON.parse(readFileSync(bundled, 'utf8'));
  const { nodes } = graph;
  delete nodes.prd_approval;
  nodes.prd_authoring.next = [{ to: 'publish_prd' }];
  nodes.tested.next = [{ when: 'settled', to: 'sign_off' }, { to: 'await_progress' }];
  nodes.sign_off = {
    type: 'human',
    ask: 'approval',
    prompt: SIGN_OFF,
    writes: ['approved', 'feedback'],
    next: [{ when: 'approved', to: 'deploying' }, { to: 'sign_off' }],
  };

  const bloom = bloomHome({ env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' } });
  const shop = makeRepo({ 'README.md': '# Shop\n' });
  const file = join(bloom.cwd, 'lifecycle.json');
  const start = (name, ...flags) =>
    bloom.run(['new', 'add CSV export', '--name', name, '--repo', shop.path, '--wait', ...flags]);
  async function expectToBeAsked(name, stopping, text) {
    const { exitCode, stderr } = await stopping;
    expect(exitCode, stderr).toBe(3);
    const asked = await bloom.json(['questions', '--project', name]);
    expect(asked).toMatchObject([{ type: 'approval', text: expect.stringContaining(text) }]);
  }

  writeFileSync(file, JSON.stringify(graph));
  await expectToBeAsked('own', start('own', '--graph', file), 'approve this plan?');
  await expectToBeAsked('usual', start('usual'), 'approve this PRD?');

  // A run keeps the graph that it began with.
  writeFileSync(file, JSON.stringify({ ...graph, start: 'report' }));
  await expectToBeAsked('own', bloom.run(['approve', 'own', '--wait']), SIGN_OFF);
  const { id, status } = await bloom.json(['status', 'own']);
  expect(status).not.toBe('done');
  expect(Object.keys(landedTasks(shop, id))).toHaveLength(5);

  const { stderr } = await bloom.ok(['approve', 'own', '--wait']);
  expect(stderr).toContain('5 of 5 tasks done');
  const entered = (await bloom.events(id)).flatMap((it) =>
    it.type === 'NodeEntered' ? it.data.node : [],
  );
  expect(entered.slice(0, 4)).toEqual(['read_repo', 'inception', 'prd_authoring', 'publish_prd']);
  expect(entered.slice(-2)).toEqual(['sign_off', 'report']);

  const refused = await start('broken', '--graph', file);
  expect(refused.exitCode).toBe(2);
  expect(refused.stderr).toContain('sign_off');
  expect(await bloom.json(['projects'])).toHaveLength(2);
}, 900_000);
