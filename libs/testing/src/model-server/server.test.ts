import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../scratch.ts';
import { startModelServer } from './server.ts';

const BASH = {
  name: 'Bash',
  description: 'Runs a command.',
  input_schema: {
    type: 'object',
    properties: { command: { type: 'string' } },
    required: ['command'],
    additionalProperties: false,
  },
};
const VERDICT = {
  type: 'object',
  properties: { verdict: { enum: ['approve', 'reject'] }, why: { type: 'string' } },
  required: ['verdict'],
  additionalProperties: false,
};
const withSchema = (schema) => ({ output_config: { format: { type: 'json_schema', schema } } });
const user = (content) => ({ role: 'user', content });
const body = (more = {}) => ({
  model: 'claude-opus-4-8',
  max_tokens: 1000,
  system: 'You review changes.',
  messages: [user('Look at this.')],
  ...more,
});

async function start(folder = scratchFolder(), options = {}) {
  const { url } = await startModelServer(folder, { pingMs: 20, ...options });
  const { messages } = new Anthropic({ baseURL: url, apiKey: 'made-up', maxRetries: 0 });
  const has = (name) => existsSync(join(folder, name));
  return {
    folder,
    url,
    messages,
    has,
    ask: (more, signal = undefined) => messages.stream(body(more), { signal }).finalMessage(),
    waiting: () => readdirSync(folder).filter((name) => name.endsWith('.request.md')),
    async read(name) {
      await expect.poll(() => has(name)).toBe(true);
      return readFileSync(join(folder, name), 'utf8');
    },
    reply(number, reply) {
      const text = typeof reply === 'string' ? reply : JSON.stringify(reply);
      writeFileSync(join(folder, `${number}.reply.json`), text);
    },
  };
}

it.each(['streamed', 'whole'])('shows a request, and sends its reply %s', async (how) => {
  const server = await start();
  const more = withSchema(VERDICT);
  const message = how === 'streamed' ? server.ask(more) : server.messages.create(body(more));
  const text = await server.read('0001.request.md');
  for (const part of ['You review changes.', 'Look at this.', JSON.stringify(VERDICT)]) {
    expect(text).toContain(part);
  }
  expect(text).toContain(join(server.folder, '0001.reply.json'));

  server.reply('0001', { json: { verdict: 'approve' } });
  expect(await message).toMatchObject({
    content: [{ type: 'text', text: '{"verdict":"approve"}' }],
    stop_reason: 'end_turn',
  });
  expect(server.waiting()).toEqual([]);
  expect(server.has('answered/0001.reply.json')).toBe(true);
});

it.each([
  [true, /event: message_start[^]*event: ping[^]*event: ping/],
  [false, /^\n\n+$/],
])('keeps a waiting client alive, with stream: %s', async (stream, signs) => {
  const { url } = await start();
  const response = await fetch(`${url}/v1/messages?beta=true`, {
    method: 'POST',
    headers: { 'x-api-key': 'made-up' },
    body: JSON.stringify(body({ stream })),
  });
  let heard = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    if (signs.test((heard += text))) break;
  }
  expect(heard).toMatch(signs);
});

it('thinks while it waits, where the request lets it', async () => {
  const server = await start();
  const stream = server.messages.stream(body({ thinking: { type: 'adaptive' } }));
  await stream.emitted('thinking');
  await stream.emitted('thinking');
  server.reply('0001', { text: 'Done.' });
  expect((await stream.finalMessage()).content).toMatchObject([
    { type: 'thinking', thinking: '', signature: 'x' },
    { type: 'text', text: 'Done.' },
  ]);
});

it('sets apart what each conversation has added, with its images', async () => {
  const server = await start();
  const tools = [BASH];
  const first = server.ask({ tools });
  expect(await server.read('0001.request.md')).toContain('Runs a command.');
  const other = server.ask({ tools, messages: [user('Another task.')] });
  await server.read('0002.request.md');
  server.reply('0001', { tools: [{ name: 'Bash', input: { command: 'ls' } }] });
  const { content, stop_reason } = await first;
  expect(stop_reason).toBe('tool_use');
  server.reply('0002', { text: 'Done.' });
  await other;
  expect(server.has('answered/0002.new.md')).toBe(false);

  const source = { type: 'base64', media_type: 'image/png', data: btoa('pixels') };
  const output = [
    { type: 'text', text: 'README.md' },
    { type: 'image', source },
  ];
  const second = server.ask({
    tools,
    messages: [
      user([{ type: 'text', text: 'Look at this.', cache_control: { type: 'ephemeral' } }]),
      { role: 'assistant', content },
      user([{ type: 'tool_result', tool_use_id: content[0].id, content: output }]),
    ],
  });
  expect(await server.read('0003.request.md')).toMatch(/Look at this[^]*README\.md/);
  const added = await server.read('0003.new.md');
  expect(added).toMatch(/continues request 0001[^]*README\.md/);
  expect(added).not.toMatch(/Look at this|You review|Runs a command/);
  expect(readFileSync(/\[image: (.*)\]/.exec(added)[1], 'utf8')).toBe('pixels');
  server.reply('0003', { text: 'Done.' });
  expect((await second).usage.cache_read_input_tokens).toBeGreaterThan(0);
});

describe('a reply that the real API could not send', () => {
  const call = (input) => ({ tools: [{ name: 'Bash', input }] });
  const forced = { tools: [BASH], tool_choice: { type: 'any' } };
  it.each([
    ['is half written', {}, '{"text": "Do', /not complete JSON/],
    ['is empty', {}, {}, /is empty/],
    ['lacks its wrapper', withSchema(VERDICT), { verdict: 'approve' }, /some of text, json/],
    ['breaks the schema', withSchema(VERDICT), { json: { verdict: 'ok' } }, /\/verdict must be/],
    ['is text, for a schema', withSchema(VERDICT), { text: 'Fine.' }, /give "json"/],
    ['calls a tool, with none', {}, call({}), /no tool calls/],
    ['breaks a strict tool', { tools: [{ ...BASH, strict: true }] }, call({}), /'command'/],
    ['ignores tool_choice', forced, { text: 'No.' }, /needs a call of Bash/],
  ])('waits to be corrected when it %s', async (_, more, reply, problem) => {
    const server = await start();
    const message = server.ask(more);
    await server.read('0001.request.md');
    server.reply('0001', reply);
    expect(await server.read('0001.problem.txt')).toMatch(problem);
    expect(server.waiting()).toEqual(['0001.request.md']);

    server.reply('0001', { stopReason: 'refusal' });
    expect((await message).stop_reason).toBe('refusal');
    expect(server.has('0001.problem.txt')).toBe(false);
  });
});

it('lets through the mistakes that the real API does', async () => {
  const server = await start();
  const wrong = server.ask({ tools: [BASH] });
  await server.read('0001.request.md');
  server.reply('0001', { tools: [{ name: 'Bash', input: { cmd: 'ls' } }] });
  expect((await wrong).content).toMatchObject([{ name: 'Bash', input: { cmd: 'ls' } }]);

  const long = server.ask({ max_tokens: 2 });
  await server.read('0002.request.md');
  server.reply('0002', { text: 'One two three' });
  expect(await long).toMatchObject({ content: [{ text: 'One two ' }], stop_reason: 'max_tokens' });
});

const cached = { type: 'text', text: 'A', cache_control: { type: 'ephemeral' } };
const openCall = { role: 'assistant', content: [{ type: 'tool_use', id: 't', name: 'Bash' }] };

it.each([
  [{ messages: [] }, /messages/],
  [{ messages: [user('Go.'), openCall, user('And?')] }, /no tool_result/],
  [{ messages: [user('Go.'), { role: 'assistant', content: '{' }] }, /prefill/],
  [{ system: Array(5).fill(cached) }, /At most 4/],
  [withSchema({ type: 'object' }), /additionalProperties/],
  [withSchema({ ...VERDICT, properties: { why: { maxLength: 9 } } }), /maxLength/],
])('refuses the request %j, as the real API does', async (more, message) => {
  const server = await start();
  await expect(server.ask(more)).rejects.toMatchObject({
    status: 400,
    message: expect.stringMatching(message),
  });
  expect(server.waiting()).toEqual([]);
});

describe('a retry', () => {
  const billed = (mark) => ({
    system: [`x-anthropic-billing-header: cch=${mark}`, 'You code.'].map((text) => ({
      type: 'text',
      text,
    })),
  });

  it('gets the number of the first try, and the reply written meanwhile', async () => {
    const server = await start();
    const giveUp = new AbortController();
    const first = server.ask(billed(1), giveUp.signal);
    await server.read('0001.request.md');
    giveUp.abort();
    await expect(first).rejects.toThrow(/aborted/);
    await server.read('abandoned/0001.request.md');
    expect(server.waiting()).toEqual([]);

    server.reply('0001', { text: 'Late.' });
    const retry = await server.messages.create(body({ ...billed(2), max_tokens: 500 }));
    expect(retry.content).toMatchObject([{ text: 'Late.' }]);
    expect(readdirSync(join(server.folder, 'bodies'))).toEqual(['0001.json']);
    expect(readdirSync(join(server.folder, 'abandoned'))).toEqual([]);
  });

  it('shares the request of a first try that is still connected', async () => {
    const server = await start();
    const tries = [1, 2].map((mark) => server.messages.stream(body(billed(mark))));
    await Promise.all(tries.map((stream) => stream.emitted('connect')));
    expect(server.waiting()).toEqual(['0001.request.md']);
    server.reply('0001', { text: 'Once.' });
    expect(await Promise.all(tries.map((stream) => stream.finalText()))).toEqual([
      'Once.',
      'Once.',
    ]);
  });

  it('keeps its number through a restart of the server, unless it was answered', async () => {
    const endings = [];
    const before = await start(scratchFolder(), { atEnd: (end) => endings.push(end) });
    const done = before.ask();
    await before.read('0001.request.md');
    before.reply('0001', { text: 'Done.' });
    await done;
    const cutOff = before.ask(billed(1));
    await before.read('0002.request.md');
    for (const end of endings) end();
    await expect(cutOff).rejects.toThrow();

    const after = await start(before.folder);
    expect(after.waiting()).toEqual([]);
    const both = Promise.all([after.ask(), after.ask(billed(2))]);
    await expect.poll(after.waiting).toEqual(['0002.request.md', '0003.request.md']);
    after.reply('0002', { text: 'Retried.' });
    after.reply('0003', { text: 'Asked again.' });
    expect((await both).map(({ content }) => content[0].text)).toEqual([
      'Asked again.',
      'Retried.',
    ]);
  });
});
