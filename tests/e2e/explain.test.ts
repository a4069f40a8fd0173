import { once } from 'node:events';
import {
  blockOf,
  makeRepo,
  readConversation,
  startBloom,
  startMessagesServer,
} from '@bloom/testing';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, it, onTestFinished } from 'vitest';
import { call, eventually, timeout } from '../agents/fixtures/project.ts';

// Bloom, git and Anthropic's SDK are real. The model is a script, and each of its calls costs $1.

const CONFIG = `model: scripted
daily_budget_usd: 12
prices: { scripted: { input: 1000, output: 0 } }
`;
const KEY = 'a-made-up-key-for-the-scripted-model';
const usage = { input_tokens: 1000, output_tokens: 1 };
const read = call('read_file', { path: 'src/tax.js' }, { usage });

async function givenShop() {
  /** The connection of each question that the model never answers. */
  const hanging = {};
  let isOverloaded = true;
  const model = await startMessagesServer(async (request, response) => {
    const question = blockOf(request, 'message');
    const [result] = readConversation(request).results;
    if (question === 'Overloaded?' && isOverloaded) {
      isOverloaded = false;
      return { status: 529, error: 'Overloaded' };
    }
    if (!result || question === 'For ever?') return read;
    if (question.startsWith('Hang')) {
      hanging[question] = response;
      await once(response, 'close');
      return { hangUp: true };
    }
    const answer = `The rate is ${/VAT = ([\d.]+)/.exec(result.text)[1]} (src/tax.js:2).`;
    return { json: { answer, sources: [{ path: 'src/tax.js', from: 1, to: 2 }] }, usage };
  });
  const env = { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: model.url };
  const bloom = await startBloom({ env });
  const repo = makeRepo({
    'src/tax.js': '// Tax\nexport const VAT = 0.2;\n',
    'bloom.config.yaml': CONFIG,
  });
  repo.write({ 'src/tax.js': '// Uncommitted\nexport const VAT = 0.5;\n' });
  const ask = (question, ...args) =>
    bloom.run(['explain', question, ...args], { cwd: `${repo.path}/src` });
  async function askAndHang(question) {
    const child = ask(question, '--json');
    await eventually(() => hanging[question]).toBeDefined();
    return { child, hungUp: once(hanging[question], 'close') };
  }
  return { bloom, model, repo, ask, askAndHang };
}

async function toolOf(bloom) {
  const { url, token } = await bloom.api('/api/mcp/connect', { transport: 'http' });
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  return async (args) =>
    (await client.callTool({ name: 'explain', arguments: args })).structuredContent;
}

it('answers from the code, and stops with its asker and at the budget', { timeout }, async () => {
  const { bloom, model, repo, ask, askAndHang } = await givenShop();
  // Bloom takes a while to notice this one, so the rest goes on meanwhile.
  const killed = await askAndHang('Hang, and be killed');
  killed.child.kill('SIGKILL');

  const answered = await ask('What is the rate?');
  expect(answered.stdout).toMatch(
    /^The rate is 0\.2 \(src\/tax\.js:2\)\.\n\nFrom .+, main at \w{10}:\n {2}src\/tax\.js:1-2$/,
  );
  expect(answered.stderr).toMatch(/ reading src\/tax\.js\nIt cost \$2\.00, in 2 calls to scripted/);

  const interrupted = await askAndHang('Hang, and be interrupted');
  interrupted.child.kill('SIGINT');
  await interrupted.hungUp;
  const { exitCode, stdout } = await interrupted.child;
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([1, { status: 'stopped', answer: null }]);
  expect(JSON.parse(stdout).cost.usd).toBe(1);

  const explain = await toolOf(bloom);
  expect(await explain({ question: 'Overloaded?', path: repo.path })).toMatchObject({
    answer: 'The rate is 0.2 (src/tax.js:2).',
    sources: [{ path: 'src/tax.js', from: 1, to: 2 }],
  });

  const faked = await bloom.json(['explain', 'Why?', '--repo', repo.path], {
    env: { BLOOM_LLM_PROVIDER: 'fake' },
  });
  expect(faked).toMatchObject({ simulated: ['fake model'], sources: [], cost: { usd: 0 } });
  expect(faked.answer).toMatch(/^\[fake model\]/);
  expect((await bloom.run(['explain', 'Why?'])).stderr).toContain('Run this in a repo');
  expect((await ask(`Is ${KEY} used?`)).stderr).toContain('holds a key');
  expect((await ask('Why?', '--repo', 'https://example.test/a.git')).exitCode).toBe(2);
  expect(await bloom.json(['projects', '--all'])).toEqual([]);

  const { id } = await bloom.api('/api/projects', { repos: [{ name: 'shop', path: repo.path }] });
  await eventually(async () => (await bloom.api(`/api/projects/${id}`)).repos).toHaveLength(1);
  expect((await bloom.ok(['explain', 'And here?', '-p', id])).stdout).toContain('rate is 0.2');
  expect((await bloom.api(`/api/projects/${id}`)).spentUsd).toBe(0);

  const endless = await ask('For ever?');
  expect(endless).toMatchObject({ exitCode: 1, stdout: '' });
  expect(endless.stderr).toMatch(/Today's budget of \$12\.00 is spent[^]*It cost \$\d/);
  const calls = model.requests.length;
  expect((await ask('Once more?')).stderr).toContain('is spent');
  expect(model.requests).toHaveLength(calls);
  const charges = (await bloom.events()).filter(({ type }) => type === 'ExplanationCharged');
  expect(charges.reduce((sum, { data }) => sum + data.usd, 0)).toBe(12);

  await killed.hungUp;
});
