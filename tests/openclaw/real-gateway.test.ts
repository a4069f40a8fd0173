import { bloomHome, jobOf, readConversation, scriptProductOwner } from '@bloom/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { asking, blue, itKeepsTheContract, MODEL } from '../../libs/llm/src/fixtures/contract.ts';
import { startGateway } from './fixtures/gateway.ts';

// The gateway is the real one. Its model is a script, and the engineer is the simulator.

const endings = [];
let gateway;
beforeAll(async () => {
  gateway = await startGateway({
    models: ['its-own', MODEL],
    atEnd: (end) => endings.unshift(end),
  });
}, 900_000);
afterAll(async () => {
  for (const end of endings) await end();
});

const jobsIn = (requests) =>
  requests.map((request) => jobOf({ ...request, system: readConversation(request).prompt }));
const PILOT = {
  BLOOM_ORCHESTRATION_RUNTIME: 'openclaw_pilot',
  BLOOM_LLM_PROVIDER: 'fake',
  BLOOM_ENGINEER: 'simulator',
};

describe('as a provider', { timeout: 300_000 }, () => {
  itKeepsTheContract('openclaw', (script) => ({
    requests: gateway.play(script),
    ...asking({ provider: 'openclaw', model: `scripted/${MODEL}` }, gateway.env),
  }));

  it('refuses a wrong token', async () => {
    const requests = gateway.play(blue);
    const { failure } = asking(
      { provider: 'openclaw', model: 'default' },
      { ...gateway.env, OPENCLAW_GATEWAY_TOKEN: 'wrong' },
    );
    expect((await failure()).failure.kind).toBe('credential');
    expect(requests).toEqual([]);
  });

  it('takes an idea to merged code, with no tools and within the token budget', async () => {
    const requests = gateway.play(scriptProductOwner());
    const { OPENCLAW_GATEWAY_URL: url, OPENCLAW_GATEWAY_TOKEN: token } = gateway.env;
    const bloom = bloomHome({
      env: {
        BLOOM_LLM_PROVIDER: 'openclaw',
        BLOOM_LLM_BASE_URL: url,
        BLOOM_LLM_API_KEY: token,
        BLOOM_ENGINEER: 'simulator',
      },
    });
    const project = await bloom.json(['new', 'A note pad', '--yes', '--wait']);

    expect(project).toMatchObject({ status: 'done', taskCounts: { done: 1 }, spentUsd: 0 });
    expect(project.unpricedTokens).toBeGreaterThan(1000);
    expect(jobsIn(requests)).toEqual(
      expect.arrayContaining(['WritePrd', 'WritePlan', 'ReviewChange']),
    );
    expect(new Set(requests.map(({ model }) => model))).toEqual(new Set(['its-own']));
    expect(requests.flatMap(({ tools }) => tools ?? [])).toEqual([]);
    expect(JSON.stringify(await bloom.events()) + bloom.logs()).not.toContain(token);
  });
});

describe('as the runtime', { timeout: 300_000 }, () => {
  it('is ready, executes its two nodes alone, and can be left in the middle of one', async () => {
    const owner = scriptProductOwner();
    const requests = gateway.play(owner);
    const bloom = bloomHome({ env: { ...gateway.env, ...PILOT } });
    const { checks } = await bloom.json(['runtime', 'readiness']);
    expect(checks.map(({ status }) => status)).toEqual(Array(5).fill('ok'));
    expect(requests).toEqual([]);

    const first = await bloom.json(['new', 'A note pad', '--yes', '--wait']);
    expect(first).toMatchObject({ status: 'done', prd: { title: 'Scripted PRD' } });
    expect(new Set(jobsIn(requests))).toEqual(new Set(['WritePrd', 'TrackProgress']));
    const calls = await bloom.json(['runtime', 'calls', first.id]);
    expect(calls.map(({ status }) => status)).toEqual(requests.map(() => 'answered'));
    expect(new Set(calls.map(({ node }) => node))).toEqual(
      new Set(['prd_authoring', 'track_progress']),
    );

    const stalled = gateway.play((request) =>
      jobOf(request) === 'TrackProgress' ? new Promise(() => {}) : owner(request),
    );
    const second = await bloom.json(['new', 'A diary', '--yes']);
    await expect.poll(() => jobsIn(stalled), { timeout: 200_000 }).toContain('TrackProgress');
    const env = { BLOOM_ORCHESTRATION_RUNTIME: 'builtin' };
    expect((await bloom.run(['runtime', 'readiness'], { env })).exitCode).toBe(1);
    await bloom.ok(['down']);
    await bloom.ok(['status', second.id, '--wait'], { env });

    const after = (await bloom.json(['projects'])).find(({ id }) => id === second.id);
    expect(after).toMatchObject({ status: 'done', prd: { title: 'Scripted PRD' } });
    expect(jobsIn(stalled)).toEqual(['WritePrd', 'TrackProgress']);
    expect(await bloom.json(['runtime', 'calls', second.id])).toMatchObject([
      { node: 'prd_authoring', status: 'answered' },
      { node: 'track_progress', status: 'abandoned' },
    ]);
  });
});
