import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { startBloomApi } from '../fixtures/bloom-api.ts';
import { bash, call, withClaudeCode } from '../fixtures/claude-code.ts';
import { aBrief, failureOf, write } from '../fixtures/turn.ts';

const tokens = (input, output, cacheRead = 0, cacheWrite = 0) => ({
  provider: 'claude-code',
  model: 'claude-opus-4-8',
  tokens: { input, output, cacheRead, cacheWrite },
});

describe('Claude Code', () => {
  it('does a task, streaming its transcript and counting each message once', async () => {
    const agent = await withClaudeCode([
      {
        thinking: 'One file will do.',
        text: 'Writing it.',
        ...bash('echo id > orders.csv && echo written'),
        usage: { input_tokens: 7, output_tokens: 345, cache_creation_input_tokens: 900 },
      },
      { text: 'Added the export.', usage: { output_tokens: 12, cache_read_input_tokens: 900 } },
    ]);

    expect(await agent.run()).toEqual({ outcome: 'finished', summary: 'Added the export.' });
    expect(agent.read('orders.csv')).toBe('id\n');
    const { call } = agent.transcript.find(({ kind }) => kind === 'tool_call');
    expect(call).toMatch(/^toolu_/);
    expect(agent.transcript.slice(1)).toEqual([
      { kind: 'thinking', text: 'One file will do.' },
      { kind: 'text', text: 'Writing it.' },
      { kind: 'tool_call', tool: 'Bash', call, text: expect.stringContaining('orders.csv') },
      { kind: 'tool_result', tool: 'Bash', call, text: 'written' },
      { kind: 'text', text: 'Added the export.' },
    ]);
    expect(agent.heard().prompt).toContain(agent.said('prompt')[0].trim());
    expect(agent.spent).toEqual([tokens(7, 345, 0, 900), tokens(100, 12, 900)]);
  });

  it('resumes its session with a short prompt, and is not charged for it again', async () => {
    const agent = await withClaudeCode([{ text: 'First.' }, { text: 'Second.' }]);
    await agent.run();
    const session = agent.session;

    const brief = aBrief({ feedback: [{ reason: 'review', text: 'Quote the commas.' }] });
    expect((await agent.run({ brief })).summary).toBe('Second.');
    expect(agent.session).toBe(session);
    expect(agent.heard().prompt.match(/Add an export command/g)).toHaveLength(1);
    expect(agent.heard().prompt).toContain('Quote the commas.');
    expect(agent.spent).toEqual([tokens(100, 20), tokens(100, 20)]);
  });

  it('counts a summary of the session, which is not streamed', async () => {
    const full = { ...bash('true'), usage: { input_tokens: 990_000 } };
    const agent = await withClaudeCode([{ text: 'First.' }, bash('true'), full, { text: 'Done.' }]);
    await agent.run();
    await agent.run();

    expect(agent.said('notice')).toContain('The session was summarised to make room.');
    const output = agent.spent.reduce((sum, { tokens }) => sum + tokens.output, 0);
    expect(output).toBe(20 * agent.model.requests.length);
  });

  it('starts afresh, with the whole prompt, when its session is gone', async () => {
    const agent = await withClaudeCode([{ text: 'Done.' }]);
    const session = crypto.randomUUID();

    expect((await agent.run({ session })).outcome).toBe('finished');
    expect(agent.heard().prompt).toContain('Add an export command.');
    expect(agent.session).not.toBe(session);
  });

  it('attaches no file that the text of a task mentions', async () => {
    const agent = await withClaudeCode([{ text: 'Done.' }]);
    const path = write(join(agent.elsewhere, 'diary.txt'), 'dear diary');
    await agent.run({ brief: aBrief({ task: { instructions: `See @${path}` } }) });
    expect(JSON.stringify(agent.model.requests)).not.toContain('dear diary');
  });

  it('leaves no server behind when it is cancelled, and has reported what it spent', async () => {
    const agent = await withClaudeCode([bash('sleep 7771 & touch started; wait')]);
    const cancel = new AbortController();
    const work = agent.run({ signal: cancel.signal });
    await expect.poll(() => existsSync(join(agent.cwd, 'started')) && agent.spent.length).toBe(1);
    expect((await agent.sandbox.commands()).join()).toContain('sleep 7771');

    cancel.abort(new Error('cancelled'));
    await expect(work).rejects.toThrow('cancelled');
    expect(await agent.sandbox.commands()).toEqual([]);
    expect(agent.session).toBeDefined();
  });

  it("does not blame the work for Claude Code's being killed", async () => {
    let child;
    const agent = await withClaudeCode([() => (child.kill('SIGKILL'), { hangUp: true })]);
    const launch = (program) => (child = agent.sandbox.launch(program));
    await expect(agent.run({ launch })).rejects.toThrow(
      /Claude Code (was ended by SIGKILL|exited with status)/,
    );
  });

  it.each([
    ['a request that the API rejects', { status: 400, error: 'Malformed.' }],
    ['a refusal', { text: 'No.', stopReason: 'refusal' }],
  ])('fails the attempt on %s', async (_, reply) => {
    const agent = await withClaudeCode([reply]);
    expect((await agent.run()).outcome).toBe('failed');
  });
});

describe("Claude Code's verbs", () => {
  it("call Bloom's API with the turn's token", async () => {
    const { bloom, calls } = await startBloomApi({
      listTasks: { items: [], next: null },
      blockTask: { type: 'x', title: 'Conflict', status: 409, detail: 'This attempt is over.' },
    });
    const agent = await withClaudeCode([
      call('mcp__bloom__note', { text: 'Chose RFC 4180.' }),
      call('mcp__bloom__ask', { question: 'Which separator?', choices: [',', ';'] }),
      call('mcp__bloom__next', {}),
      call('mcp__bloom__done', { summary: 'Exported.' }),
      call('mcp__bloom__block', { reason: 'No database.' }),
      { text: 'Done.' },
    ]);
    await agent.run({ bloom, brief: aBrief({ task: { id: 'экспорт' } }) });

    const task = '/api/projects/abc123/tasks/экспорт';
    const question = { text: 'Which separator?', type: 'choice', choices: [',', ';'] };
    expect(calls.map(({ path, body }) => [path, body])).toEqual([
      [`${task}/notes`, { text: 'Chose RFC 4180.' }],
      [
        '/api/projects/abc123/questions',
        { ...question, agent: 'claude-code', task: 'экспорт', wait: false },
      ],
      ['/api/projects/abc123/tasks?status=ready_for_agent', undefined],
      [`${task}/done`, { summary: 'Exported.' }],
      [`${task}/block`, { reason: 'No database.' }],
    ]);
    expect(new Set(calls.map((it) => it.authorization))).toEqual(new Set(['Bearer turn-token']));
    expect(agent.heard().results.map(({ isError }) => isError)).toEqual([
      ...[false, false, false, false, true],
    ]);
    expect(agent.heard().results.at(-1).text).toContain('This attempt is over.');
  });

  it('include AskUserQuestion, which becomes a question and does not wait', async () => {
    const { bloom, calls } = await startBloomApi();
    const options = ['CSV', 'TSV'].map((label) => ({ label, description: `Use ${label}` }));
    const questions = [
      { question: 'Which format?', header: 'Format', multiSelect: false, options },
    ];
    const agent = await withClaudeCode([
      call('AskUserQuestion', { questions }),
      { text: 'Asked.' },
    ]);

    expect(await agent.run({ bloom })).toEqual({ outcome: 'finished', summary: 'Asked.' });
    expect(calls.map(({ body }) => body)).toMatchObject([
      { text: 'Which format?\n\n- CSV: Use CSV\n- TSV: Use TSV', choices: ['CSV', 'TSV'] },
    ]);
    expect(agent.heard().results[0].text).toContain('end your turn');
  });
});

describe("trouble that is not the work's fault", () => {
  it('is a limit when a usage limit arrives as a result marked successful', async () => {
    const reset = Math.floor(Date.now() / 1000) + 3600;
    const agent = await withClaudeCode([{ text: `Claude AI usage limit reached|${reset}` }]);
    expect(await failureOf(agent.run())).toMatchObject({
      kind: 'limit',
      resetsAt: new Date(reset * 1000).toISOString(),
    });
  });

  it.each([60, 900])('is a limit until then when a 429 names a reset in %i s', async (seconds) => {
    const headers = { 'retry-after': String(seconds) };
    const agent = await withClaudeCode([{ status: 429, headers, error: 'Slow down.' }]);
    const before = Date.now();
    const { kind, resetsAt } = await failureOf(agent.run());

    expect(kind).toBe('limit');
    expect(Date.parse(resetsAt)).toBeGreaterThanOrEqual(before + seconds * 1000);
    // Claude Code adds up to a quarter at random, and reports only the sum.
    expect(Date.parse(resetsAt)).toBeLessThanOrEqual(Date.now() + seconds * 1250);
    expect(agent.model.requests).toHaveLength(1);
  });

  it("is a limit until then when a subscription's hours are used up", async () => {
    const reset = Math.floor(Date.now() / 1000) + 7200;
    const headers = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': String(reset),
    };
    const agent = await withClaudeCode([{ status: 429, headers, error: 'Used up.' }], {
      variables: { ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'sk-ant-oat01-test' },
    });
    expect(await failureOf(agent.run())).toMatchObject({
      kind: 'limit',
      resetsAt: new Date(reset * 1000).toISOString(),
    });
  });

  it('is a credential failure, at once, when the key is bad', async () => {
    const agent = await withClaudeCode([{ status: 401, error: 'invalid x-api-key' }]);
    expect((await failureOf(agent.run())).kind).toBe('credential');
    expect(agent.model.requests.length).toBeLessThanOrEqual(3);
  });

  it('is the environment when the network is lost, and the session goes on later', async () => {
    let online = false;
    const agent = await withClaudeCode([
      bash('touch half'),
      () => (online ? { text: 'Finished.' } : { hangUp: true }),
    ]);
    expect((await failureOf(agent.run())).kind).toBe('environment');

    online = true;
    expect((await agent.run({ interrupted: true })).summary).toBe('Finished.');
    expect(agent.heard().results).toHaveLength(1);
  });

  it('is nothing when the API falters once', async () => {
    const agent = await withClaudeCode([{ status: 529, error: 'Overloaded' }, { text: 'Done.' }]);
    expect((await agent.run()).outcome).toBe('finished');
  });
});
