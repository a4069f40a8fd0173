import { readEnvironment } from '@bloom/settings';
import {
  scratchFolder,
  scriptProductOwner,
  startGatewayStandIn,
  startNats,
  testLogger,
} from '@bloom/testing';
import { expect, it } from 'vitest';
import { modelHandlers } from '../product-owner/handlers.ts';
import { openRunner } from '../runner.ts';
import { correlationsOf } from './correlations.ts';
import { runtimeReadiness } from './readiness.ts';

const PROJECT = 'project.abc123';
const PRD = {
  model: { provider: 'fake', model: 'fake' },
  idea: 'Add CSV export',
  survey: '',
  conversation: [],
  previous: null,
  feedback: '',
  run: {
    node: 'prd_authoring',
    visit: 2,
    type: 'agent',
    action: 'write_prd',
    sideEffects: 'run_state',
    writes: ['prd'],
  },
};
const PROGRESS = {
  milestones: [
    { id: 'm1', title: 'One', openTasks: 0 },
    { id: 'm2', title: 'Two', openTasks: 3 },
  ],
  workLeft: true,
  run: {
    node: 'track_progress',
    visit: 1,
    type: 'tool',
    action: 'track_progress',
    sideEffects: 'none',
    writes: [],
  },
};

async function setUp(script = scriptProductOwner()) {
  const log = await (await startNats()).connect();
  const gateway = await startGatewayStandIn(script);
  const logger = testLogger();
  const usage = [];
  const report = async (_, { data }) => void usage.push(data.usage);
  const job = {
    id: 'job',
    aggregate: PROJECT,
    epoch: 1,
    signal: new AbortController().signal,
    logger,
    report,
  };
  const context = (variables) => ({
    log,
    logger,
    env: readEnvironment({
      BLOOM_HOME: scratchFolder(),
      BLOOM_ORCHESTRATION_RUNTIME: 'openclaw_pilot',
      ...gateway.env,
      ...variables,
    }),
  });
  const run = async (type, input, variables = {}) =>
    modelHandlers(await openRunner(context(variables)))[type](input, job);
  async function problems(variables = {}) {
    const { checks } = await runtimeReadiness(context(variables));
    return Object.fromEntries(
      checks.filter(({ status }) => status === 'problem').map(({ name, detail }) => [name, detail]),
    );
  }
  return { log, gateway, usage, run, problems, calls: () => correlationsOf(log, PROJECT) };
}

it('records a call before the gateway gets it, under the name that the gateway is given', async () => {
  let during;
  const { run, calls, gateway, usage } = await setUp(async (request) => {
    during = await calls();
    return scriptProductOwner()(request);
  });

  expect((await run('WritePrd', PRD)).prd.title).toBe('Scripted PRD');
  const call = gateway.requests[0].idempotencyKey;
  expect(during).toMatchObject([{ call, status: 'sent' }]);
  expect(await calls()).toMatchObject([
    { call, project: 'abc123', node: 'prd_authoring', visit: 2, job: 'job', status: 'answered' },
  ]);
  expect(usage).toMatchObject([{ provider: 'openclaw', model: 'default' }]);
});

it('sends back a reading of progress that the facts deny', async () => {
  const { run, gateway } = await setUp((request) =>
    gateway.requests.length === 1
      ? { json: { finished: ['m2'], settled: true } }
      : scriptProductOwner()(request),
  );
  expect(await run('TrackProgress', PROGRESS)).toEqual({ finished: ['m1'], settled: false });
  expect(gateway.requests[1].system).toMatch(
    /m1 has no open task[^]*m2 is not[^]*settled is false/,
  );
});

it('keeps from the gateway what the policy, the operator or the runtime does not give it', async () => {
  const { run, gateway } = await setUp();
  const as = (change) => ({ ...PRD, run: { ...PRD.run, ...change } });
  await run('WritePrd', as({ node: 'planning' }), { BLOOM_OPENCLAW_NODES: 'planning' });
  await run('WritePrd', as({ writes: ['approved'] }));
  await run('WritePrd', PRD, { BLOOM_OPENCLAW_NODES: 'track_progress' });
  const progress = await run('TrackProgress', PROGRESS, { BLOOM_ORCHESTRATION_RUNTIME: 'builtin' });

  expect(progress).toEqual({ finished: ['m1'], settled: false });
  expect(gateway.requests).toEqual([]);
});

it("does not blame the project's provider for the gateway's token", async () => {
  const { run, calls } = await setUp();
  await expect(run('WritePrd', PRD, { OPENCLAW_GATEWAY_TOKEN: 'wrong' })).rejects.toMatchObject({
    failure: { kind: 'setup', message: expect.stringMatching(/refused the token[^]*=builtin/) },
  });
  expect(await calls()).toMatchObject([{ status: 'failed' }]);
});

it('is ready without calling a model or leaving a record, or says what to mend', async () => {
  const { problems, gateway, log } = await setUp();
  const saying = (pattern) => expect.stringMatching(pattern);
  expect(await problems()).toEqual({});
  expect((await log.manager.streams.info('KV_correlations')).state.messages).toBe(0);

  expect(
    await problems({ OPENCLAW_GATEWAY_TOKEN: '', BLOOM_ORCHESTRATION_RUNTIME: 'builtin' }),
  ).toEqual({});
  expect(await problems({ OPENCLAW_GATEWAY_TOKEN: '' })).toMatchObject({
    settings: saying(/Set OPENCLAW_GATEWAY_TOKEN/),
  });
  expect(await problems({ OPENCLAW_GATEWAY_TOKEN: 'wrong' })).toEqual({
    executor: saying(/refused the token/),
  });
  expect(await problems({ BLOOM_OPENCLAW_NODES: 'planning' })).toEqual({
    settings: saying(/names planning/),
  });
  Object.assign(gateway.state, { ready: false, allowed: false });
  await log.manager.streams.update('KV_correlations', { max_msg_size: 1 });
  expect(await problems()).toEqual({
    gateway: saying(/not ready/),
    executor: saying(/tools\.alsoAllow/),
    'correlation store': saying(/Check that NATS has room/),
    'offline run': saying(/exceeds/),
  });
  expect(gateway.requests).toEqual([]);
});
