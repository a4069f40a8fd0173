import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT_IN_AGENTS } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { engineerFor } from '../engineers.ts';
import { anAcpAgent, costs, says } from '../fixtures/acp.ts';
import { allowing, aWorkspace, failureOf, refusing } from '../fixtures/turn.ts';

const modes = (currentModeId, ...others) => ({
  modes: {
    currentModeId,
    availableModes: [currentModeId, ...others].map((id) => ({ id, name: id })),
  },
});

const selector = (category, currentValue, ...others) => ({
  type: 'select',
  id: `the-${category}`,
  name: category,
  category,
  currentValue,
  options: [currentValue, ...others].map((value) => ({ value, name: value })),
});

const RESUMES = { sessionCapabilities: { resume: {} } };

describe('an ACP agent', () => {
  it('does a task, and its words and calls become the transcript', async () => {
    const agent = anAcpAgent();
    const call = (sessionUpdate, more) => ({ update: { sessionUpdate, toolCallId: 'a', ...more } });
    const output = { type: 'content', content: { type: 'text', text: '3 passed' } };
    const ending = await agent.run({
      steps: [
        ...[says('Running the '), says('tests.')],
        call('tool_call', { title: 'Test', kind: 'execute', status: 'pending' }),
        call('tool_call_update', { status: 'in_progress', rawInput: { command: 'npm test' } }),
        call('tool_call_update', { _meta: { terminal_output_delta: { data: 'ok 1' } } }),
        call('tool_call_update', { status: 'completed', content: [output] }),
        { write: 'export.js' },
        says('All done.'),
      ],
    });

    expect(ending).toEqual({ outcome: 'finished', summary: 'All done.' });
    expect(agent.read('export.js')).toBe('written');
    expect(agent.heard('session/new')[0].cwd).toBe(agent.cwd);
    expect(agent.prompt()).toContain('Add an export command.');
    const { call: id } = agent.transcript.find(({ kind }) => kind === 'tool_call');
    expect(id).toMatch(/:a$/);
    expect(agent.transcript).toEqual([
      { kind: 'prompt', text: agent.prompt() },
      { kind: 'text', text: 'Running the tests.' },
      { kind: 'tool_call', tool: 'execute', call: id, text: 'Test {"command":"npm test"}' },
      { kind: 'output', text: 'ok 1' },
      { kind: 'tool_result', tool: 'execute', call: id, text: '3 passed' },
      { kind: 'text', text: 'All done.' },
    ]);
  });

  it('says in the transcript what a call changed, and that it failed', async () => {
    const agent = anAcpAgent();
    const content = [{ type: 'diff', path: '/a.js', oldText: 'one', newText: 'two' }];
    const update = { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'Edit', kind: 'edit' };
    await agent.run({ steps: [{ update: { ...update, status: 'failed', content } }] });
    expect(agent.transcript.find(({ kind }) => kind === 'tool_result')).toMatchObject({
      failed: true,
      edits: [{ path: '/a.js', before: 'one', after: 'two' }],
    });
  });

  it('fails the attempt when it stops short, reports an error or dies at work', async () => {
    const agent = anAcpAgent();
    const failed = (words) => ({ outcome: 'failed', summary: expect.stringMatching(words) });
    const errors = { 'session/prompt': { message: 'The tool broke' } };
    expect(await agent.run({ result: { stopReason: 'refusal' } })).toEqual(failed(/refused/));
    expect(await agent.run({ errors })).toEqual(failed(/The tool broke/));
    expect(await agent.run({ steps: [{ exit: 3 }] })).toEqual(failed(/status 3.\nIt fell over/));
  });

  it('leaves no process behind when it is cancelled', async () => {
    const agent = anAcpAgent();
    const cancel = new AbortController();
    const serve = "require('fs').writeFileSync('up', ''); setInterval(() => {}, 1000)";
    const work = agent.run({ steps: [{ serve }] }, { signal: cancel.signal });
    await expect.poll(() => existsSync(join(agent.cwd, 'up'))).toBe(true);
    expect(await agent.sandbox.commands()).toHaveLength(2);

    cancel.abort(new Error('Cancelled'));
    await expect(work).rejects.toThrow('Cancelled');
    expect(await agent.sandbox.commands()).toEqual([]);
  });
});

describe('its mode', () => {
  it('is set before the prompt, whichever way the agent offers it', async () => {
    const agent = anAcpAgent();
    await agent.run({ session: modes('ask-nothing', 'default') });
    expect(agent.heard().slice(2)).toMatchObject([
      { method: 'session/set_mode', modeId: 'default' },
      { method: 'session/prompt' },
    ]);

    await agent.run({
      mode: 'edit',
      session: { configOptions: [selector('mode', 'plan', 'edit')] },
    });
    expect(agent.heard().slice(2)).toMatchObject([
      { method: 'session/set_config_option', configId: 'the-mode', value: 'edit' },
      { method: 'session/prompt' },
    ]);
  });

  it('is never left to chance: the owner is told the choices', async () => {
    const agent = anAcpAgent();
    expect(await failureOf(agent.run({ session: modes('ask-nothing', 'careful') }))).toEqual({
      kind: 'setup',
      message: expect.stringContaining('set `mode` to one of: ask-nothing, careful.'),
    });
    expect(agent.heard('session/prompt')).toEqual([]);
  });
});

describe('its requests for permission', () => {
  const edit = (path) => ({ ask: { kind: 'edit', locations: [{ path }] }, write: path });

  it('are answered for one call at a time, by the policy', async () => {
    const agent = anAcpAgent();
    const push = { ask: { kind: 'execute', rawInput: { command: ['git', 'push'] } } };
    const steps = [edit(join(agent.cwd, 'a.js')), push, { ask: { kind: 'switch_mode' } }];
    expect((await agent.run({ steps })).outcome).toBe('finished');
    expect(agent.answers()).toEqual(['allow_once', 'reject_once', 'reject_once']);
  });

  it('end the turn when they need the owner, whose answer then decides', async () => {
    const agent = anAcpAgent();
    const path = join(agent.elsewhere, 'hosts');
    const script = { can: RESUMES, steps: [edit(path)] };
    const asked = await agent.run(script);
    expect(asked.outcome).toBe('needs_permission');
    expect(asked.permission.description).toContain(path);
    expect(agent.heard('session/cancel')).toHaveLength(1);

    expect((await agent.run(script, refusing(asked))).outcome).toBe('finished');
    expect(existsSync(path)).toBe(false);

    expect((await agent.run(script, allowing(asked))).outcome).toBe('finished');
    expect(agent.prompt()).toContain('The owner allowed your request');
    expect(existsSync(path)).toBe(true);
  });
});

describe('its session', () => {
  it.each([
    ['session/resume', RESUMES],
    ['session/load', { loadSession: true }],
  ])('goes on by %s, with a short prompt and no replayed history', async (method, can) => {
    const agent = anAcpAgent();
    await agent.run({ can });
    const sessionId = agent.session;
    const ending = await agent.run({ can, history: [says('Old.').update], steps: [says('New.')] });

    expect(agent.heard(method)).toMatchObject([{ sessionId }]);
    expect(agent.prompt()).toMatch(/^Carry on/);
    expect([ending.summary, agent.said('text')]).toEqual(['New.', ['New.']]);
  });

  it.each([
    ['the agent keeps none', {}],
    ['it is gone', { can: RESUMES, errors: { 'session/resume': { message: 'No such session' } } }],
  ])('starts afresh, with the whole prompt, when %s', async (_, script) => {
    const agent = anAcpAgent();
    await agent.run(script, { session: 'earlier' });
    expect(agent.prompt()).toContain('Add an export command.');
    expect(agent.session).toMatch(/^session-/);
  });
});

describe('its spending', () => {
  const usage = { inputTokens: 100, outputTokens: 20, cachedReadTokens: 50, totalTokens: 175 };
  const tokens = { input: 100, output: 25, cacheRead: 50, cacheWrite: 0 };
  const dollars = ({ spent }) => spent.splice(0).map(({ usd }) => usd);

  it('is tokens, thinking included, under the name that prices use', async () => {
    const agent = anAcpAgent();
    const session = { configOptions: [selector('model', 'anthropic/claude-opus-4-8')] };
    await agent.run({ session, steps: [costs(9, 'EUR')], result: { usage } });
    expect(agent.spent).toEqual([{ provider: 'node', model: 'claude-opus-4-8', tokens }]);
  });

  it('is a stated cost as it grows, and is charged once across turns', async () => {
    const agent = anAcpAgent();
    await agent.run({ can: RESUMES, steps: [costs(1), costs(1), costs(3)], result: { usage } });
    expect(dollars(agent)).toEqual([1, 2, 0]);

    await agent.run({
      can: RESUMES,
      steps: [costs(7)],
      result: { usage },
    });
    expect(dollars(agent)).toEqual([4, 0]);
  });

  it("is tokens when a resumed session's earlier cost is not known", async () => {
    const agent = anAcpAgent();
    await agent.run({ can: RESUMES, steps: [costs(7)], result: { usage } }, { session: 'earlier' });
    expect(agent.spent).toEqual([{ provider: 'node', model: 'node', tokens }]);
  });
});

describe("trouble that is not the work's fault", () => {
  it.each([
    ['limit', 'session/prompt', { message: '429 Too Many Requests' }],
    ['limit', 'session/prompt', { code: -32000, message: "You've hit your usage limit" }],
    ['credential', 'session/new', { code: -32000, message: 'Sign in first' }],
    ['credential', 'session/prompt', { message: 'Incorrect API key provided' }],
    ['environment', 'session/prompt', { message: 'connect ECONNREFUSED' }],
    ['setup', 'session/new', { message: 'Its config is broken' }],
  ])('is "%s" when %s gives %j', async (kind, method, error) => {
    const failure = await failureOf(anAcpAgent().run({ errors: { [method]: error } }));
    expect(failure).toMatchObject({ kind, message: expect.stringContaining(error.message) });
    expect(Date.parse(failure.resetsAt) > Date.now()).toBe(kind === 'limit');
  });

  it('is a limit until the time of day that Codex names', async () => {
    const reset = new Date((Math.floor(Date.now() / 60_000) + 40) * 60_000);
    const time = reset.toLocaleTimeString('en-US', { timeStyle: 'short' }).replace(/\s/, ' ');
    const message = `You’ve hit your usage limit. Try again at ${time}.`;
    const failure = await failureOf(
      anAcpAgent().run({ errors: { 'session/prompt': { message } } }),
    );
    expect(failure).toMatchObject({ kind: 'limit', resetsAt: reset.toISOString() });
  });

  it('is set-up when the program speaks another version, or no ACP at all', async () => {
    const agent = anAcpAgent();
    expect((await failureOf(agent.run({ version: 9 }))).message).toContain('speaks ACP 9');
    const argv = ['sh', '-c', 'echo "Unknown flag" >&2; exit 2'];
    expect(await failureOf(agent.work({ kind: 'acp', argv }))).toEqual({
      kind: 'setup',
      message: 'sh could not start an ACP session. sh exited with status 2.\nUnknown flag',
    });
  });

  it.each([
    [BUILT_IN_AGENTS.codex, /`codex-acp`.*npm install -g @agentclientprotocol\/codex-acp/],
    [{ kind: 'acp', argv: ['opencode', 'acp'] }, /`opencode`.*npm install -g opencode-ai/],
    [{ kind: 'acp', argv: ['other'] }, /`other`.*bloom\.config\.yaml/],
  ])('names a missing program, with how to install it: %j', async (program, advice) => {
    const workspace = aWorkspace({ variables: { PATH: '/nowhere' } });
    const message = await engineerFor(program, workspace.env).problem();
    expect(message).toMatch(advice);
    expect(await failureOf(workspace.work(program))).toEqual({ kind: 'setup', message });
    expect(workspace.launches).toEqual([]);
  });
});
