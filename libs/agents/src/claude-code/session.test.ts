import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { startBloomApi } from '../fixtures/bloom-api.ts';
import { bash, call, withClaudeCode } from '../fixtures/claude-code.ts';
import { allowing, aSession, refusing } from '../fixtures/turn.ts';

const DONE = { text: 'Done.' };
const has = (agent, name) => existsSync(join(agent.cwd, name));

describe('Claude Code in a session', () => {
  it('goes on with one conversation, with the model and effort of each turn', async () => {
    const agent = await withClaudeCode([
      { thinking: 'Tax is a rate.', text: 'Looking.', ...bash('echo 20%') },
      { text: 'It is 20%.' },
      DONE,
    ]);
    await agent.run({ brief: aSession('What is the tax?') });
    const [, thinking, , asked, result] = agent.transcript;
    expect(agent.transcript.map(({ kind }) => kind)).toEqual([
      ...['prompt', 'thinking', 'text', 'tool_call', 'tool_result', 'text'],
    ]);
    expect(thinking.text).toBe('Tax is a rate.');
    expect(result).toEqual({ kind: 'tool_result', tool: 'Bash', call: asked.call, text: '20%' });
    expect(agent.model.requests[0].thinking).toMatchObject({ display: 'summarized' });
    expect(agent.heard().tools.filter((it) => it.startsWith('mcp'))).toEqual(['mcp__bloom__ask']);

    const prompt = { number: 2, attachments: ['.bloom/attachments/rates.png'] };
    const settings = { model: 'claude-sonnet-4-6', effort: 'low' };
    await agent.run({ brief: aSession('Use these rates.', { prompt, ...settings }) });
    expect(agent.model.requests[2]).toMatchObject({
      model: 'claude-sonnet-4-6',
      output_config: { effort: 'low' },
    });
    expect(agent.heard().prompt).toMatch(
      /What is the tax\?[^]*Use these rates\.[^]*^- \.bloom\/attachments\/rates\.png$/m,
    );
    expect(agent.heard().prompt.match(/You are a software engineer/g)).toHaveLength(1);
  });

  it('asks before a command, and no more once a rule covers it', async () => {
    const agent = await withClaudeCode([bash('touch a.txt'), bash('touch b.txt'), DONE]);
    const asked = await agent.run({ brief: aSession('Go', { mode: 'ask' }) });
    expect(asked.permission).toMatchObject({
      description: 'Run: touch a.txt',
      rules: ['Run(touch a.txt)', 'Run(touch *)', 'Run(*)'],
    });
    expect(has(agent, 'a.txt')).toBe(false);

    const brief = aSession('Go', { mode: 'ask', rules: ['Run(touch *)'] });
    expect((await agent.run({ brief, ...allowing(asked) })).outcome).toBe('finished');
    expect([has(agent, 'a.txt'), has(agent, 'b.txt')]).toEqual([true, true]);
    expect(agent.said('tool_call')).toHaveLength(2);
    const results = agent.transcript.filter(({ kind }) => kind === 'tool_result');
    const calls = agent.transcript.filter(({ kind }) => kind === 'tool_call');
    expect(results.map((it) => it.call)).toEqual(calls.map((it) => it.call));
  });

  it('hears the advice that comes with a refusal', async () => {
    const agent = await withClaudeCode([call('Write', { file_path: 'a', content: 'A' }), DONE]);
    const brief = aSession('Go', { mode: 'ask' });
    const asked = await agent.run({ brief });
    expect(asked.permission.description).toBe('Edit a\n+ A');

    const permission = { ...refusing(asked).permission, advice: 'Call it b.' };
    expect((await agent.run({ brief, permission })).outcome).toBe('finished');
    expect(has(agent, 'a')).toBe(false);
    expect(JSON.stringify(agent.model.requests.at(-1))).toContain('Call it b.');
  });

  it('asks for each of several calls that come together', async () => {
    const tools = [bash('touch a').tool, bash('touch b').tool];
    const agent = await withClaudeCode([{ tools }, bash('touch b'), DONE]);
    const brief = aSession('Go', { mode: 'ask' });
    const first = await agent.run({ brief });
    const second = await agent.run({ brief, ...allowing(first) });
    expect([first, second].map(({ permission }) => permission.description)).toEqual([
      'Run: touch a',
      'Run: touch b',
    ]);
    expect([has(agent, 'a'), has(agent, 'b')]).toEqual([true, false]);
  });

  it("takes a prompt that begins with a slash as the person's words", async () => {
    const agent = await withClaudeCode([DONE]);
    await agent.run({ brief: aSession('First.') });
    await agent.run({ brief: aSession('/clear is a broken route.', { prompt: { number: 2 } }) });
    expect(agent.heard().prompt).toMatch(/First\.[^]*\/clear is a broken route\./);
  });

  it('drops the call that it was stopped at, even if the mode now allows it', async () => {
    const agent = await withClaudeCode([bash('touch a'), DONE]);
    await agent.run({ brief: aSession('Go', { mode: 'ask' }) });
    const brief = aSession('Never mind.', { prompt: { number: 2 } });
    expect((await agent.run({ brief, stopped: true })).outcome).toBe('finished');
    expect(has(agent, 'a')).toBe(false);
    expect(JSON.stringify(agent.model.requests.at(-1))).toContain('Never mind.');
  });

  it('reads, and changes nothing, in plan mode', async () => {
    const edit = call('Write', { file_path: 'b', content: 'B' });
    const agent = await withClaudeCode([
      call('Glob', { pattern: '*' }),
      bash('touch a'),
      edit,
      DONE,
    ]);
    expect((await agent.run({ brief: aSession('Go', { mode: 'plan' }) })).outcome).toBe('finished');
    expect(agent.heard().results.map(({ isError }) => isError)).toEqual([false, true, true]);
    expect([has(agent, 'a'), has(agent, 'b')]).toEqual([false, false]);
  });

  it('puts its own question tool to the person as a choice', async () => {
    const options = ['Net', 'Gross'].map((label) => ({ label, description: `${label} prices` }));
    const questions = [{ question: 'Which?', header: 'Prices', multiSelect: false, options }];
    const agent = await withClaudeCode([call('AskUserQuestion', { questions }), DONE]);
    const { bloom, calls } = await startBloomApi();
    await agent.run({ bloom, brief: aSession('Go', { mode: 'plan' }) });
    expect(calls).toMatchObject([
      { name: 'ask', body: { type: 'choice', choices: ['Net', 'Gross'] } },
    ]);
    expect(agent.heard().results[0].text).toContain('the answer is the next message');
  });
});
