import { describeWith, startMessagesServer } from '@bloom/testing';
import { expect, it } from 'vitest';
import { aWorkspace } from '../fixtures/turn.ts';
import { withKeys } from './stand-in.ts';

const sent = (line, headers = { 'x-api-key': 'for-real' }) => {
  const [method, url] = line.split(' ');
  return withKeys({ method, url, headers }, ['real'], (key) => `for-${key}`);
};

it.each([
  'POST /v1/messages?beta=true',
  'POST /v1/messages/count_tokens',
  'POST /chat/completions',
  'POST /responses',
  'POST /models/gemini-3.5-pro:streamGenerateContent?alt=sse',
  'GET /v1/models',
])('adds the key to %s', (line) => {
  expect(sent(line)).toEqual({ 'x-api-key': 'real' });
  expect(sent(line, { authorization: 'Bearer for-real', accept: 'for-real' })).toEqual({
    authorization: 'Bearer real',
    accept: 'for-real',
  });
});

it.each([
  'GET /v1/files',
  'POST /v1/messages/batches',
  'GET /v1/messages',
  'GET /responses/resp_1',
  'POST /v1/organizations/api_keys?/v1/messages',
  'POST /v1/messages/../files',
  'GET /v1/models/..',
  'GET /v1/models/%2e%2e%2ffiles',
  'POST //v1/messages',
])('refuses %s', (line) => expect(sent(line)).toBeNull());

it.each([{}, { 'x-api-key': 'real' }, { authorization: 'Bearer for-real!' }])(
  'refuses a model call with %o',
  (headers) => expect(sent('POST /v1/messages', headers)).toBeNull(),
);

describeWith('sandbox', 'a command agent that is granted a key', (bubblewrap) => {
  const ASK = `const { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: url, MY_URL } = process.env;
    const options = { method: 'POST', headers: { 'x-api-key': key }, body: '{"messages": []}' };
    fetch((url ?? MY_URL) + '/v1/messages', options).then((it) => console.log(key, it.status));`;

  async function run(env) {
    const { url, requests } = await startMessagesServer(() => ({ text: 'Hello.' }));
    const variables = { ANTHROPIC_API_KEY: 'real', ANTHROPIC_BASE_URL: url, MY_URL: url };
    const program = { kind: 'command', argv: ['node', '-e', ASK], grants: { env } };
    const { summary } = await aWorkspace({ variables, bubblewrap }).work(program);
    expect(requests.map(({ headers }) => headers['x-api-key'])).toEqual(['real']);
    return summary;
  }

  it("gets a stand-in, if it is granted the variable for the provider's address too", async () => {
    expect(await run(['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL'])).toMatch(/^stand-in-\w+ 200$/);
  });

  it('otherwise gets the key, and reaches the address that its variables name', async () => {
    expect(await run(['ANTHROPIC_API_KEY', 'MY_URL'])).toBe('real 200');
  });
});
