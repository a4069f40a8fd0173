import { describe, expect, it } from 'vitest';
import { anAcpAgent, costs, says } from '../fixtures/acp.ts';
import { aSession } from '../fixtures/turn.ts';
import { callsWorkspaceTool } from '../workspace-tools.ts';

const option = (id, ...values) => ({
  type: 'select',
  id,
  name: id,
  currentValue: values[0],
  options: values.map((value) => ({ value, name: value })),
});
const model = (value) => ({ ...option('the-model', value), category: 'model' });

describe('what the protocol lets an agent do', () => {
  it('offer its mode and its model with no category', async () => {
    const agent = anAcpAgent();
    const configOptions = [option('mode', 'ask-nothing', 'default'), option('model', 'a', 'b')];
    await agent.run({ session: { configOptions } }, { brief: aSession('Go', { model: 'b' }) });
    expect(agent.heard('session/set_config_option')).toMatchObject([
      { configId: 'mode', value: 'default' },
      { configId: 'model', value: 'b' },
    ]);
  });

  it('fall back to another model in mid-turn, which is then the one that is paid', async () => {
    const agent = anAcpAgent();
    const update = { sessionUpdate: 'config_option_update', configOptions: [model('acme/small')] };
    await agent.run({
      session: { configOptions: [model('acme/large')] },
      steps: [costs(1), { update }, costs(3)],
    });
    expect(agent.spent).toMatchObject([
      { model: 'large', usd: 1 },
      { model: 'small', usd: 2 },
    ]);
    expect(agent.said('notice')).toEqual(['node changed its model to small.']);
  });

  it('send one message straight after another, and link to a file', async () => {
    const agent = anAcpAgent();
    const part = (messageId, text) => ({ update: { ...says(text).update, messageId } });
    const link = part('2', '');
    link.update.content = { type: 'resource_link', name: 'a.js', uri: 'file:///a.js' };
    const steps = [part('1', 'I will '), part('1', 'look.'), part('2', 'Done: '), link];
    expect((await agent.run({ steps })).summary).toBe('I will look.\n\nDone: file:///a.js');
  });

  it("give a tool's name apart from its title and kind", async () => {
    const agent = anAcpAgent();
    const name = 'mcp__bloom_workspace__pane_list';
    const steps = [{ ask: { kind: 'execute', title: 'List the panes', name } }];
    await agent.run({ steps }, { brief: aSession('Go', { mode: 'ask' }) });
    expect(agent.answers()).toEqual(['allow_once']);
    expect(agent.transcript.filter(callsWorkspaceTool)).toHaveLength(1);
  });

  it('offer no answer for one call alone, which the owner is told', async () => {
    const agent = anAcpAgent();
    const steps = [{ ask: { kind: 'think' }, offers: ['allow_always', 'reject_once'] }];
    expect((await agent.run({ steps })).outcome).toBe('finished');
    expect(agent.answers()).toEqual(['reject_once']);
    expect(agent.said('notice')).toEqual([expect.stringContaining('for one call alone')]);
  });
});
