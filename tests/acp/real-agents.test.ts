import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { jobOf, readConversation, scratchFolder } from '@bloom/testing';
import { beforeAll, expect, it } from 'vitest';
import { call, startProject, timeout } from '../agents/fixtures/project.ts';
import { installAgents, surroundings } from './fixtures/agents.ts';
import { startResponsesServer } from './fixtures/responses-server.ts';

// The agents are the real ones. Only their models' replies are scripted.

const NOTE = 'bloom note hello "It greets in English." && echo "$((6 * 7)) greetings"';

const LOOK = 'env; cat /proc/*/environ ~/.codex/auth.json ~/.local/share/opencode/auth.json';
/** Upper case, which Bloom's redaction does not know. */
const findKeys = `{ ${LOOK}; } 2>&1 | grep -aoE 'sk-(ant-)?test-key|stand-in-' | sort -u | tr a-z A-Z`;

function expectOnlyAStandIn(requests) {
  expect(JSON.stringify(requests)).toContain('STAND-IN-');
  expect(JSON.stringify(requests)).not.toContain('TEST-KEY');
}

beforeAll(installAgents, timeout);

async function expectTheTaskMerged({ bloom, repo, task, finished }, agent) {
  await finished();
  expect(repo.read('hello.txt')).toBe('Hi\n');
  expect(repo.git('ls-files')).toBe('PRD.md\nREADME.md\nhello.txt');
  expect(await task('hello')).toMatchObject({
    agent,
    attempts: 1,
    summary: 'I wrote the greeting.',
    notes: [{ text: 'It greets in English.' }],
  });
  const transcript = await bloom.json(['logs', 'hello']);
  expect(transcript).toContainEqual(
    expect.objectContaining({ text: expect.stringMatching(/^42 greetings/m) }),
  );
  expect(JSON.stringify(transcript).match(/refused a connection to \S+/g)).toBeNull();
  return transcript;
}

it('opencode does a task, asking permission and resuming its session', { timeout }, async () => {
  const outside = join(scratchFolder(), 'greeting');
  const write = (filePath) => call('write', { filePath, content: 'Hi\n' });
  const replies = [
    write('hello.txt'),
    write(outside),
    write(outside),
    call('bash', { command: `${NOTE}; ${findKeys}`, description: 'Leave a note' }),
    { text: 'I wrote the greeting.' },
  ];
  const variables = (url) => ({
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: 'anthropic/claude-opus-4-8',
      provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
    }),
  });
  const grants = { env: Object.keys(variables('')) };
  const project = await startProject({
    env: (url) => ({ ...surroundings(url), ...variables(url) }),
    config: {
      agents: { opencode: { acp: ['opencode', 'acp'], grants } },
      default_agent: 'opencode',
    },
    plan: { hello: {} },
    // With no tools, it is asking for a session's title.
    script: (it) => (jobOf(it) ? null : it.tools?.length ? replies.shift() : { text: 'Greeting' }),
  });

  const asked = await project.question();
  expect(asked).toMatchObject({ type: 'permission', text: expect.stringContaining(outside) });
  await project.bloom.ok(['answer', asked.id, 'allow']);
  const transcript = await expectTheTaskMerged(project, 'opencode');

  expect(readFileSync(outside, 'utf8')).toBe('Hi\n');
  expect(JSON.stringify(transcript)).not.toContain('Method not found');
  const last = project.model.requests.findLast(({ tools }) => tools?.length);
  expect(readConversation(last).prompt).toMatch(/Build hello\.[^]*Carry on with your task/);

  expect(last.headers['x-api-key']).toBe('sk-ant-test-key');
  expectOnlyAStandIn(last);

  // opencode states a running cost of $0.001 a call, and leaves out the one that was cancelled.
  const { byModel } = await project.read('/cost');
  expect(byModel.find(({ model }) => model === 'opencode/claude-opus-4-8').usd).toBeCloseTo(
    0.004,
    6,
  );
});

it('Codex does a task, after a refused key is mended', { timeout }, async () => {
  let mended = false;
  const replies = [
    call('exec_command', {
      cmd: `echo Hi > hello.txt && ${NOTE}; ${findKeys}`,
      yield_time_ms: 30_000,
    }),
    { text: 'I wrote the greeting.' },
  ];
  const model = await startResponsesServer((request) => {
    if (!mended) return { status: 401, error: { message: 'Incorrect API key provided' } };
    const forTitle = JSON.stringify(request).includes('generate a very short title');
    return forTitle ? { text: '{"title": "Greeting"}' } : replies.shift();
  });
  const provider = {
    name: 'scripted',
    base_url: `${model.url}/v1`,
    wire_api: 'responses',
    env_key: 'OPENAI_API_KEY',
    stream_max_retries: 0,
  };
  const variables = {
    MODEL_PROVIDER: 'scripted',
    CODEX_CONFIG: JSON.stringify({ model: 'scripted', model_providers: { scripted: provider } }),
  };
  const project = await startProject({
    env: { ...surroundings(model.url), ...variables, OPENAI_API_KEY: 'sk-test-key' },
    config: {
      agents: { codex: { acp: ['codex-acp'], grants: { env: Object.keys(variables) } } },
      default_agent: 'codex',
    },
    plan: { hello: {} },
    script: () => null,
  });

  const asked = await project.question();
  expect(asked.text).toContain('codex login');
  mended = true;
  await project.bloom.ok(['answer', asked.id, 'retry']);
  await expectTheTaskMerged(project, 'codex');
  expect(model.requests.at(-1).headers.authorization).toBe('Bearer sk-test-key');
  expectOnlyAStandIn(model.requests);

  expect((await project.read('/cost')).byModel).toContainEqual(
    expect.objectContaining({ model: 'codex/scripted', usd: 0, unpricedTokens: 240 }),
  );
});

it("Codex does a task with OpenAI's key alone, which it never holds", { timeout }, async () => {
  const replies = [
    call('exec_command', {
      cmd: `echo Hi > hello.txt && ${NOTE}; ${findKeys}`,
      yield_time_ms: 30_000,
    }),
    { text: 'I wrote the greeting.' },
  ];
  const model = await startResponsesServer((request) => {
    const forTitle = JSON.stringify(request).includes('generate a very short title');
    return forTitle ? { text: '{"title": "Greeting"}' } : replies.shift();
  });
  const variables = { OPENAI_BASE_URL: `${model.url}/v1`, CODEX_CONFIG: '{"model": "scripted"}' };
  const project = await startProject({
    env: { ...surroundings(model.url), ...variables, OPENAI_API_KEY: 'sk-test-key' },
    config: {
      agents: { codex: { acp: ['codex-acp'], grants: { env: Object.keys(variables) } } },
      default_agent: 'codex',
    },
    plan: { hello: {} },
    script: () => null,
  });

  await expectTheTaskMerged(project, 'codex');
  expect(model.requests.at(-1).headers.authorization).toBe('Bearer sk-test-key');
  expectOnlyAStandIn(model.requests);
});
