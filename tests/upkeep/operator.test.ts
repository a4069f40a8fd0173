import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { connectLog } from '@bloom/event-log';
import { runningNatsUrl } from '@bloom/nats-server';
import { bloomHome, makeRepo, repoAt, testLogger } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { eventually, timeout } from '../safety/fixtures/plan.ts';

it('expires what was given a term but no work, and settles dead letters', { timeout }, async () => {
  const bloom = bloomHome({ env: { BLOOM_LLM_PROVIDER: 'fake', BLOOM_ENGINEER: 'simulator' } });
  const shop = makeRepo({ 'README.md': '# Shop\n' });
  const start = (name) =>
    bloom.json(['workspace', 'start', shop.path, 'Add tax', '--name', name, '--wait']);
  const [clean, edited] = [await start('clean'), await start('edited')];
  repoAt(edited.path).write({ 'notes.txt': 'Nowhere else.\n' });
  await bloom.ok(['archive', clean.project]);
  await bloom.ok(['down']);

  const term = String(5 / 86_400);
  const env = { BLOOM_WORKTREE_DAYS: term, BLOOM_TRANSCRIPT_DAYS: term, BLOOM_AGENT_SLOT: '1' };
  expect((await bloom.ok(['up', '--detach'], { env })).stderr).toContain('mean BLOOM_AGENT_SLOTS?');
  const url = runningNatsUrl(join(bloom.home, 'nats'));
  const log = await connectLog({ url, name: 'test', logger: testLogger() });
  onTestFinished(() => log.close());
  await eventually(() => existsSync(clean.path)).toBe(false);
  await eventually(async () => (await bloom.events()).map(({ type }) => type)).toContain(
    'WorkspaceKept',
  );
  expect(repoAt(edited.path).read('notes.txt')).toBe('Nowhere else.\n');
  // The turn's work is uncommitted, and outlives the folder as a snapshot on top of its branch.
  const saved = shop.git('for-each-ref', '--format=%(refname)', 'refs/bloom/saved').split('\n');
  const own = saved.find((ref) => ref.includes(clean.branch.split('/').at(-1)));
  expect(shop.git('rev-list', '--count', `${clean.branch}..${own}`)).toBe('1');
  const transcripts = async () => (await log.manager.streams.info('TRANSCRIPT')).state;
  await eventually(async () => (await transcripts()).messages).toBe(0);
  expect((await transcripts()).last_seq).toBeGreaterThan(0);

  await log.streams.publish('in.0.junk', 'not JSON');
  await eventually(() => bloom.json(['dead-letters'])).toMatchObject([{ id: 1, kind: 'command' }]);
  const letters = (...args) => bloom.run(['dead-letters', ...args]);
  expect((await letters('show', '1')).stdout).toMatch(/Cause:\n.*JSON.*\n\nMessage:\n {2}not JSON/);
  expect(await letters('retry', '--all')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^1 failed/),
  });
  expect((await letters('drop')).exitCode).toBe(2);
  expect((await letters('drop', '1', '7')).stderr).toContain('no dead letter 7. Nothing was done');
  expect((await letters('drop', '1')).stdout).toBe('Dropped 1, command.');
  expect((await letters('list')).stdout).toBe('There are no dead letters.');
});
