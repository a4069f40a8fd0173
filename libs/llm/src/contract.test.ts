import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { JobFailure } from '@bloom/contracts';
import { readEnvironment } from '@bloom/settings';
import {
  readConversation,
  scratchFolder,
  startMessagesServer,
  structuredReply,
} from '@bloom/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { openModel } from './providers.ts';

const MODEL = 'claude-opus-4-8';
const QUESTION = {
  instructions: 'You name colours.',
  background: 'It is a clear day.',
  prompt: 'What colour is the sky?',
  schema: z.object({ colour: z.string() }),
  scripted: () => ({ colour: 'scripted' }),
};
const blue = (request) => structuredReply(request, { colour: 'blue' });

afterEach(() => vi.unstubAllEnvs());

async function setUp(provider, script, variables = {}) {
  const home = scratchFolder();
  vi.stubEnv('HOME', home);
  const { url, requests } = await startMessagesServer(script);
  const env = readEnvironment({ ANTHROPIC_API_KEY: 'key', ANTHROPIC_BASE_URL: url, ...variables });
  const spent = [];
  const abort = new AbortController();
  const call = { signal: abort.signal, spend: async (usage) => void spent.push(usage) };
  const ask = async (question = {}) =>
    (await openModel({ provider, model: MODEL }, env)).ask({ ...QUESTION, ...question }, call);
  const failure = () => ask().then(expect.unreachable, (error) => error);
  return { ask, failure, requests, spent, abort, home };
}

describe.each(['anthropic', 'claude-code'])(
  '%s, against a scripted Messages server',
  (provider) => {
    it('answers in the schema, and reports what it used', async () => {
      const usage = {
        input_tokens: 11,
        output_tokens: 22,
        cache_read_input_tokens: 33,
        cache_creation_input_tokens: 44,
      };
      const { ask, requests, spent } = await setUp(provider, (request) => ({
        ...blue(request),
        thinking: 'Scattering.',
        usage,
      }));

      expect(await ask()).toEqual({ outcome: 'answered', json: { colour: 'blue' } });
      const tokens = { input: 11, output: 22, cacheRead: 33, cacheWrite: 44 };
      expect(spent).toEqual([{ provider, model: MODEL, tokens }]);
      expect(requests.map(({ model }) => model)).toEqual([MODEL]);
      const { system, prompt } = readConversation(requests[0]);
      expect(system).toContain(QUESTION.instructions);
      expect(prompt).toMatch(/clear day\.\s+What colour/);
    });

    it.each([
      ['max_tokens', 'cut_short'],
      ['model_context_window_exceeded', 'cut_short'],
      ['refusal', 'refused'],
      ['schema_enforcement_failed', 'malformed'],
    ])('takes no answer that stops with %s, and counts its cost', async (stopReason, outcome) => {
      const { ask, spent } = await setUp(provider, (request) => ({ ...blue(request), stopReason }));
      expect(await ask()).toEqual({ outcome });
      expect(spent[0].tokens).toMatchObject({ input: 100, output: 20 });
    });

    it('takes no prose for an answer, and counts every call', async () => {
      const { ask, spent, requests } = await setUp(provider, () => ({ text: 'Blue, I think.' }));
      expect(await ask()).toEqual({ outcome: 'malformed' });
      expect(spent).toHaveLength(requests.length);
    });

    it('reports a rate limit with its reset', async () => {
      const headers = { 'retry-after': '45' };
      const { failure } = await setUp(provider, () => ({
        status: 429,
        headers,
        error: 'Slow down',
      }));
      const before = Date.now();
      const { kind, resetsAt } = (await failure()).failure;
      expect(kind).toBe('limit');
      expect(Date.parse(resetsAt)).toBeGreaterThanOrEqual(before + 45_000);
      // Claude Code adds up to a quarter, at random.
      expect(Date.parse(resetsAt)).toBeLessThanOrEqual(Date.now() + 45_000 * 1.25);
    });

    it('reports a spending limit with its reset', async () => {
      const error =
        'You have reached your specified API usage limits. You will regain access on 2099-02-01 at 00:00 UTC.';
      const { failure } = await setUp(provider, () => ({ status: 400, error }));
      const resetsAt = '2099-02-01T00:00:00.000Z';
      expect((await failure()).failure).toMatchObject({ kind: 'limit', resetsAt });
    });

    it.each([
      [401, 'invalid x-api-key', 'credential'],
      [400, 'Your credit balance is too low to access the Anthropic API.', 'credential'],
      [404, `model: ${MODEL}`, 'setup'],
      [400, 'prompt is too long: 1200000 tokens > 1000000 maximum', 'setup'],
    ])('stops at a %i: %s', async (status, error, kind) => {
      const { failure } = await setUp(provider, () => ({ status, error }));
      expect((await failure()).failure).toMatchObject({ kind });
    });

    it.each([{ status: 529, error: 'Overloaded' }, { hangUp: true }])(
      'leaves %o to be tried again',
      async (reply) => {
        const { failure } = await setUp(provider, () => reply);
        const error = await failure();
        expect(error).toBeInstanceOf(Error);
        expect(error).not.toBeInstanceOf(JobFailure);
      },
    );

    it('gives up when it is aborted', async () => {
      const { failure, requests, abort } = await setUp(provider, () => new Promise(() => {}));
      const ending = failure();
      await expect.poll(() => requests.length).toBe(1);
      abort.abort();
      expect(await ending).not.toBeInstanceOf(JobFailure);
    });
  },
);

describe('anthropic', () => {
  it('keeps the cached prefix the same when only the prompt changes', async () => {
    const { ask, requests } = await setUp('anthropic', blue);
    await ask();
    await ask({ prompt: 'And the sea?' });
    const [first, second] = requests.map(({ system, messages }) => [
      system.at(-1),
      messages[0].content[0],
    ]);
    expect(second).toEqual(first);
    expect(first.map((block) => block.cache_control.type)).toEqual(['ephemeral', 'ephemeral']);
  });
});

describe('claude-code', () => {
  it('has no tools or memory, and attaches no file that a prompt names', async () => {
    const { ask, requests, home } = await setUp('claude-code', blue);
    mkdirSync(join(home, '.claude'));
    writeFileSync(join(home, '.claude/CLAUDE.md'), 'private-memory');
    writeFileSync(join(home, 'diary.txt'), 'private-diary');

    await ask({ prompt: `See @${join(home, 'diary.txt')} for the colour.` });
    expect(readConversation(requests[0]).tools).toEqual(['StructuredOutput']);
    expect(JSON.stringify(requests)).not.toContain('private-');
  });

  it('pays with the stored sign-in, even where there is a key', async () => {
    const { ask, requests, home } = await setUp('claude-code', blue);
    const claudeAiOauth = {
      accessToken: 'signed-in',
      expiresAt: Date.now() + 86_400_000,
      scopes: ['user:inference'],
    };
    mkdirSync(join(home, '.claude'));
    writeFileSync(join(home, '.claude/.credentials.json'), JSON.stringify({ claudeAiOauth }));

    await ask();
    expect(requests[0].headers.authorization).toBe('Bearer signed-in');
    expect(requests[0].headers['x-api-key']).toBeUndefined();
  });

  it("reports a subscription's limit with its reset", async () => {
    const reset = Math.floor(Date.now() / 1000) + 3 * 3600;
    const headers = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': String(reset),
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    };
    const limited = () => ({ status: 429, headers, error: 'Rate limited' });
    const { failure } = await setUp('claude-code', limited, { CLAUDE_CODE_OAUTH_TOKEN: 'token' });
    const resetsAt = new Date(reset * 1000).toISOString();
    expect((await failure()).failure).toMatchObject({ kind: 'limit', resetsAt });
  });

  it('never takes a usage-limit notice for an answer', async () => {
    const { failure } = await setUp('claude-code', () => ({
      text: 'Claude AI usage limit reached|4102444800',
    }));
    const resetsAt = '2100-01-01T00:00:00.000Z';
    expect((await failure()).failure).toMatchObject({ kind: 'limit', resetsAt });
  });
});
