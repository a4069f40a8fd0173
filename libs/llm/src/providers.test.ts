import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readEnvironment } from '@bloom/settings';
import { scratchFolder } from '@bloom/testing';
import { expect, it, vi } from 'vitest';
import { openModel, resolveProvider } from './providers.ts';

function machine({ signedIn = false, ...variables } = {}) {
  const folder = scratchFolder();
  vi.stubEnv('HOME', folder);
  const claudeAiOauth = { accessToken: 'made-up', expiresAt: 4e12, scopes: ['user:inference'] };
  if (signedIn) writeFileSync(join(folder, '.credentials.json'), JSON.stringify({ claudeAiOauth }));
  return readEnvironment({ CLAUDE_CONFIG_DIR: folder, ...variables });
}

it.each([
  [{ ANTHROPIC_API_KEY: 'key', signedIn: true }, 'anthropic'],
  [{ BLOOM_LLM_API_KEY: 'key' }, 'anthropic'],
  [{ signedIn: true }, 'claude-code'],
  [{ CLAUDE_CODE_OAUTH_TOKEN: 'token' }, 'claude-code'],
  [{ ANTHROPIC_AUTH_TOKEN: 'token' }, 'claude-code'],
  [{ CLAUDE_CODE_USE_BEDROCK: '1' }, 'claude-code'],
  [{ CLAUDE_CODE_USE_VERTEX: 'true' }, 'claude-code'],
])('with %o, auto takes %s', async (has, provider) => {
  expect(await resolveProvider('auto', machine(has))).toEqual({ provider, problem: null });
});

it('takes fake only by name', async () => {
  // A server that the demo started has this in its environment.
  const env = machine({ BLOOM_LLM_PROVIDER: 'fake' });
  expect(await resolveProvider('auto', env)).toEqual({
    provider: null,
    problem: expect.stringMatching(/ANTHROPIC_API_KEY[^]*claude auth login/),
  });
  expect(await resolveProvider('fake', env)).toEqual({ provider: 'fake', problem: null });
});

it('puts no other provider in the place of the one asked for', async () => {
  const env = machine({ signedIn: true });
  const { provider, problem } = await resolveProvider('anthropic', env);
  expect(provider).toBeNull();
  expect(problem).toMatch(/ANTHROPIC_API_KEY.*bloom down/);
  await expect(openModel({ provider: 'anthropic', model: 'any' }, env)).rejects.toMatchObject({
    failure: { kind: 'credential', message: problem },
  });
});

it.each(['openai-compatible', 'openclaw'])(
  "never takes %s's key for Anthropic's",
  async (provider) => {
    const pair = { BLOOM_LLM_API_KEY: 'key', BLOOM_LLM_BASE_URL: 'http://127.0.0.1:1' };
    for (const owner of ['BLOOM_LLM_PROVIDER', 'BLOOM_LLM_ENDPOINT_OF']) {
      const env = machine({ [owner]: provider, ...pair });
      expect((await resolveProvider(provider, env)).provider).toBe(provider);
      expect((await resolveProvider('auto', env)).provider).toBeNull();
      expect(env.BLOOM_LLM_BASE_URL).toBeUndefined();
    }
  },
);

it.each([{}, { BLOOM_LLM_PROVIDER: 'openai-compatible' }])(
  "keeps a local server's prompts from OpenAI, and OpenAI's key from it, with %o",
  (named) => {
    const local = 'http://127.0.0.1:11434/v1';
    const env = machine({ ...named, BLOOM_LLM_BASE_URL: local, OPENAI_API_KEY: 'for-openai' });
    expect([env.OPENAI_BASE_URL, env.OPENAI_API_KEY]).toEqual([local, undefined]);
  },
);
