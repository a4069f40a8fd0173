import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { anAcpAgent, says } from '../fixtures/acp.ts';
import { allowing, aSession, failureOf } from '../fixtures/turn.ts';

const selector = (category, ...values) => ({
  id: `the-${category}`,
  name: category,
  category,
  type: 'select',
  currentValue: values[0],
  options: values.map((value) => ({ value, name: value })),
});

const session = {
  configOptions: [
    selector('model', 'acme/small', 'acme/large'),
    selector('thought_level', 'low', 'xhigh'),
  ],
};

describe('an ACP agent in a session', () => {
  it("is set to the session's model and effort", async () => {
    const agent = anAcpAgent();
    await agent.run({ session }, { brief: aSession('Go', { model: 'large', effort: 'max' }) });
    expect(agent.heard('session/set_config_option')).toMatchObject([
      { configId: 'the-model', value: 'acme/large' },
      { configId: 'the-thought_level', value: 'xhigh' },
    ]);
  });

  it('fails for a model that it lacks, and goes on without an effort', async () => {
    const agent = anAcpAgent();
    const lacking = agent.run({ session }, { brief: aSession('Go', { model: 'huge' }) });
    expect((await failureOf(lacking)).message).toContain('Choose one of: acme/small, acme/large.');

    const ending = await agent.run({ session }, { brief: aSession('Go', { effort: 'medium' }) });
    expect(ending.outcome).toBe('finished');
    expect(agent.said('notice')).toEqual(['node has no effort "medium", so it uses its own.']);
  });

  it('hears only the next prompt when it resumes, and the earlier ones when it cannot', async () => {
    const agent = anAcpAgent();
    const script = { can: { loadSession: true }, steps: [says('Added.')] };
    await agent.run(script, { brief: aSession('Add tax') });
    const next = {
      brief: aSession('Round it', { prompt: { number: 2 } }),
      earlier: [{ prompt: 'Add tax', reply: 'Added.' }],
    };
    await agent.run(script, next);
    expect(agent.prompt()).toBe('Round it\n');
    await agent.run({}, next);
    expect(agent.prompt()).toMatch(/Add tax[^]*Added\.[^]*Round it/);
  });

  it('asks before an edit, with the smallest rule first', async () => {
    const agent = anAcpAgent();
    const path = join(agent.cwd, 'tax.js');
    const steps = [{ ask: { kind: 'edit', locations: [{ path }] }, write: path }];
    const brief = aSession('Go', { mode: 'ask' });
    const asked = await agent.run({ steps }, { brief });
    expect(asked.permission.rules).toEqual(['Edit(tax.js)', 'Edit(./**)']);
    expect(existsSync(path)).toBe(false);

    await agent.run({ steps }, { brief, ...allowing(asked) });
    expect(agent.read('tax.js')).toBe('written');
  });

  it("is given the workspace's tools, over HTTP where it can, and uses them unasked", async () => {
    const agent = anAcpAgent();
    const url = 'http://unused.invalid';
    const turn = {
      bloom: { url, token: 'turn-token', project: 'abc123', mcp: `${url}/mcp` },
      brief: aSession('Go', { mode: 'ask' }),
    };
    const steps = [{ ask: { kind: 'other', title: 'bloom_workspace_pane_list' } }];
    await agent.run({ can: { mcpCapabilities: { http: true } }, steps }, turn);
    expect(agent.heard('session/new')[0].mcpServers).toMatchObject([
      { url: `${url}/mcp`, headers: [{ name: 'Authorization', value: 'Bearer turn-token' }] },
    ]);
    expect(agent.answers()).toEqual(['allow_once']);

    await agent.run({}, turn);
    const [{ args, env }] = agent.heard('session/new')[0].mcpServers;
    expect(args).toEqual(['bloom', 'mcp']);
    expect(env).toContainEqual({ name: 'BLOOM_TOKEN', value: 'turn-token' });
  });
});
