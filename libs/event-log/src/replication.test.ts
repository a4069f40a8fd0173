import { expect, it, vi } from 'vitest';
import { raiseReplicas } from './replication.ts';

/** What the orchestrator does on a cluster of this version, whose log has one copy of three. */
async function raisingOn(version) {
  const streams = {
    names: () => ['LOG'],
    info: async () => ({ config: { num_replicas: 1 } }),
    update: vi.fn(),
  };
  const logger = { info: vi.fn(), error: vi.fn() };
  await raiseReplicas({
    replicas: 3,
    nats: { info: { version } },
    manager: { streams },
    logger,
  }).stop();
  return { updates: streams.update.mock.calls, errors: logger.error.mock.calls.flat() };
}

it('copies no stream on a server that could lose it, and says what to do', async () => {
  expect(await raisingOn('2.10.27')).toEqual({
    updates: [],
    errors: [expect.stringContaining('Upgrade every server to 2.14')],
  });
  expect(await raisingOn('2.14.0')).toEqual({
    updates: [['LOG', { num_replicas: 3 }]],
    errors: [],
  });
});
