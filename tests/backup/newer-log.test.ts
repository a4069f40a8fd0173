import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countDeadLetters, logEnd } from '@bloom/event-log';
import { bloomHome, SERVICES, startNats } from '@bloom/testing';
import { expect, it } from 'vitest';
import { unsettled } from '../../libs/event-log/src/fixtures/notebook.ts';

const REFUSAL = 'the event ProjectPruned, which a newer Bloom wrote. Upgrade Bloom to read it.';

const newerCommit = JSON.stringify({
  format: 1,
  aggregate: 'project.abc123',
  key: 'key',
  time: '2030-01-01T00:00:00.000Z',
  actor: { kind: 'person', id: 'owner' },
  events: [{ type: 'ProjectPruned', version: 1, data: {} }],
});

it('stops a running service at what a newer replica wrote, and starts none on it', async () => {
  const nats = await startNats();
  const log = await nats.connect();
  const bloom = bloomHome({ env: { BLOOM_NATS_URL: nats.url } });
  const old = bloom.run(['serve', 'orchestrator']);
  const relays = async () => (await log.manager.consumers.list('LOG').next()).length;
  await expect.poll(relays).toBe(1);

  await log.streams.publish('log.project.abc123', newerCommit);
  expect(await old).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(REFUSAL) });
  // The commit waits for a replica that can read it.
  expect([await unsettled(log, 'LOG'), await countDeadLetters(log)]).toEqual([1, 0]);

  for (const args of [...SERVICES.map((name) => ['serve', name]), ['up', '--detach']]) {
    const { exitCode, stderr } = await bloom.run(args);
    expect([exitCode, stderr], args.join(' ')).toEqual([1, expect.stringContaining(REFUSAL)]);
  }
  expect((await logEnd(log)).position).toBe(1);
});

it('starts no service on half a restore', async () => {
  const bloom = bloomHome({ env: { BLOOM_NATS_URL: (await startNats()).url } });
  writeFileSync(join(bloom.home, 'restoring.json'), '{"placed":[]}');
  const { exitCode, stderr } = await bloom.run(['serve', 'git-worker']);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('run `bloom restore` again')]);
});
